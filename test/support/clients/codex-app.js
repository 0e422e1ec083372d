// Starts `codex app-server`, makes the calls listed on stdin one after another, and prints each result on a line.
// Each call is made for the latest thread, a number in `beforeTurnId` counts the turns from 1, and a turn is waited for.
// Every request for approval is declined, and every question gets its first option.
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";

const [program, ...args] = process.argv.slice(2);
const server = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"] });
const heard = new EventEmitter();
const send = (message) => server.stdin.write(`${JSON.stringify(message)}\n`);

createInterface({ input: server.stdout }).on("line", (line) => {
  const { id, method, params, result, error } = JSON.parse(line);
  if (error) throw new Error(error.message);
  if (!method || id === undefined) return heard.emit(method ?? "result", result);
  const answers = params.questions?.map(({ id, options }) => [id, { answers: [options[0].label] }]);
  return send({ id, result: answers ? { answers: Object.fromEntries(answers) } : { decision: "decline" } });
});

async function call(method, params) {
  const ended = method === "turn/start" && once(heard, "turn/completed");
  send({ id: method, method, params });
  const [[result]] = await Promise.all([once(heard, "result"), ended]);
  return result;
}

await call("initialize", { clientInfo: { name: "test", version: "1" }, capabilities: { experimentalApi: true } });
const turns = [];
let threadId;
for (const [method, params] of await json(process.stdin)) {
  const result = await call(method, { threadId, ...params, beforeTurnId: turns[params.beforeTurnId - 1] });
  threadId = result.thread?.id ?? threadId;
  if (result.turn) turns.push(result.turn.id);
  console.log(JSON.stringify(result));
}
server.stdin.end();
