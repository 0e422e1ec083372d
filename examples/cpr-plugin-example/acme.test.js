import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { testAgent } from "cpr-memory/conformance";
import { acme } from "./acme.js";

testAgent(test, acme, {
  env: (home) => ({ ACME_HOME: join(home, ".acme") }),
  payloads: ({ root: cwd, sessionId: session, prompt, reply }) => ({
    "session-start": JSON.stringify({ event: "start", session, cwd }),
    prompt: JSON.stringify({ event: "prompt", session, cwd, text: prompt }),
    "turn-end": JSON.stringify({ event: "done", session, cwd, text: reply }),
  }),
  session({ root, home, sessionId, prompt, reply }) {
    const records = [
      { acme: sessionId, cwd: root, at: 1000 },
      { role: "user", text: prompt, at: 2000 },
      { role: "agent", text: reply, at: 3000 },
      { role: "user", text: "Thanks", at: 4000 },
    ];
    const file = join(home, ".acme", "sessions", `${sessionId}.jsonl`);
    mkdirSync(join(file, ".."), { recursive: true });
    writeFileSync(file, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
    return { transcript: file, file };
  },
  settings: ({ root }) => ({ [join(root, ".acme", "hooks", "format.json")]: '{ "run": ["make", "format"] }' }),
});
