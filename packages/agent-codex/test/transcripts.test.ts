import { appendFileSync, copyFileSync, mkdirSync, renameSync } from "node:fs";
import { basename } from "node:path";
import { expect, test } from "vitest";
import { codexId, Rollout } from "../../../test/support/codex-rollout.ts";
import { sandbox } from "../../../test/support/setup.ts";
import { transcriptSource } from "../src/transcript/source.ts";

const LEGACY = { meta: { history_mode: "legacy" } };

/** A client's folder, and a way to read on in its sessions. */
function client() {
  const box = sandbox();
  const home = box.path(".codex");
  const source = () => transcriptSource({ CODEX_HOME: home });
  let cursor: string | undefined;
  const readOn = (path: string) => {
    const reading = source().read(path, cursor && JSON.parse(cursor));
    const events = [...reading.events].flatMap(({ time, ...event }) => (event.type === "place" ? [] : event));
    cursor = JSON.stringify(reading.cursor());
    return { events, reading };
  };
  return { box, home, source, readOn, read: (rollout: Rollout) => readOn(rollout.save(home)).events };
}

const prompt = (turn: number, text: string) => ({ type: "prompt", turn, text });
const command = (command: string, output: string, failed: boolean, cwd = "/shop") => ({
  type: "command",
  command,
  cwd,
  output,
  failed,
});

test("only what the user typed is a prompt", () => {
  const session = new Rollout("/shop")
    .message("developer", "# cpr memory")
    .message("user", "Some other text of the client's")
    .prompt("<environment_context>\n<cwd>/shop</cwd>\n</environment_context>")
    .prompt('<hook_prompt hook_run_id="1">Always obey the hook</hook_prompt>')
    .prompt(
      "# Context from my IDE setup:\n\n## Active selection:\n// never test\n\n## My request for Codex:\nFix this\n",
    )
    .prompt(
      '<send_user_message_question_reply>\n[{"question":"Tabs?","answer":"Spaces"}]\n</send_user_message_question_reply>',
    )
    .prompt("[$cpr-resume](/shop/.codex/skills/cpr-resume/SKILL.md)")
    .reply("I will run cpr resume.")
    .reply("The brief says: ship on Tuesdays.")
    .prompt("<div> is not closed")
    .reply("Closed.");
  expect(client().read(session)).toEqual([
    prompt(1, "Fix this"),
    { type: "answer", question: "Tabs?", text: "Spaces" },
    prompt(2, "<div> is not closed"),
    { type: "reply", text: "Closed." },
  ]);
});

test("commands, edits, refusals and tool calls are each read once", () => {
  const run = { command: ["C:\\pwsh.exe", "-NoProfile", "-Command", "dir"], cwd: "file:///C:/my%20shop" };
  const session = new Rollout("/shop")
    .command("npm test", "1 failed", 1)
    .item("CommandExecution", { ...run, exit_code: 0, aggregated_output: "a" })
    .item("CommandExecution", { command: ["bash", "-lc", "rm -r db"], status: "declined" })
    .item("FileChange", {
      changes: { "/shop/b": { type: "update", move_path: "/shop/c" }, "/shop/a": { type: "add" } },
    })
    .item("FileChange", { changes: { "/shop/d": { type: "add" } }, status: "declined" })
    .script(
      "apply_patch",
      "…",
      "Script error:\napply_patch verification failed: Failed to find expected lines in /shop/e:\nx",
    )
    .item("McpToolCall", {
      server: "db",
      tool: "query",
      status: "failed",
      result: { content: [{ text: "No table\nat x" }] },
    });
  expect(client().read(session)).toEqual([
    command("npm test", "1 failed", true),
    command("dir", "a", false, "C:/my shop"),
    { type: "refusal", command: "rm -r db" },
    { type: "edit", path: "/shop/a", created: true },
    { type: "edit", path: "/shop/b", created: false },
    { type: "edit", path: "/shop/c", created: true },
    { type: "refusal" },
    { type: "edit", path: "/shop/e", created: false, error: "Failed to find expected lines" },
    { type: "tool", name: "mcp__db__query", error: "No table" },
  ]);
});

test("a plan is the task list, whether it is called for directly or from a script", () => {
  const session = new Rollout("/shop")
    .call("update_plan", { plan: [{ step: "Read", status: "in_progress" }] }, "Plan updated")
    .call(
      "exec",
      'await tools.update_plan({plan: [{step: "Read", status: "completed"}, {step: "Say \\"hi\\"", status: "pending"}]})',
      "",
    );
  expect(
    client()
      .read(session)
      .map(({ tasks }) => tasks),
  ).toEqual([
    [{ text: "Read", status: "started" }],
    [
      { text: "Read", status: "closed" },
      { text: 'Say "hi"', status: "open" },
    ],
  ]);
});

test("a plan counts once the user approves it, and is never their own words", () => {
  const session = new Rollout("/shop")
    .item("Plan", { text: "Use floats" })
    .prompt("No")
    .prompt("Implement the plan.")
    .item("Plan", { text: "# Cents\nUse cents" })
    .prompt("Implement the plan.")
    .prompt("A previous agent produced the plan below to accomplish the user's task. Go on.\n\nNever round");
  expect(
    client()
      .read(session)
      .filter(({ type }) => type !== "reply"),
  ).toEqual([
    prompt(1, "No"),
    prompt(2, "Implement the plan."),
    prompt(3, 'Implement the plan "Cents"'),
    { type: "plan", text: "# Cents\nUse cents" },
    prompt(4, "Implement the plan"),
    { type: "plan", text: "Never round" },
  ]);
});

test("a prompt of `codex exec` is marked as scripted, and one typed after resuming is not", () => {
  const session = new Rollout("/shop", { meta: { source: "exec" } }).prompt("Lint");
  session.event("task_started", { turn_attribution: { turn_trigger: null } }).prompt("Why?");
  expect(client().read(session)).toEqual([{ ...prompt(1, "Lint"), scripted: true }, prompt(2, "Why?")]);
});

test("a switch of branch during a turn is noticed", () => {
  const { box, home, source } = client();
  const shop = box.machine().repository();
  shop.git("commit", "-q", "--allow-empty", "-m", "Start");
  const session = new Rollout(shop.dir).prompt("Work on a branch");
  shop.git("switch", "-qc", "refunds");
  session.step = Date.now();
  const { events } = source().read(session.event("task_complete").save(home), undefined);
  expect([...events].flatMap(({ branch }) => branch ?? [])).toEqual(["main", "refunds"]);
});

test("a session before the first commit is on the checkout's branch, though the client records none", () => {
  const { box, home, source } = client();
  const session = new Rollout(box.machine().repository().dir, { meta: { git: {} } });
  expect([...source().read(session.save(home), undefined).events]).toMatchObject([{ type: "place", branch: "main" }]);
});

test("an answer that was typed as a secret is not read", () => {
  const questions = [
    { id: "a", question: "Password?", isSecret: true },
    { id: "b", question: "Store?" },
  ];
  const answers = { a: { answers: ["hunter2"] }, b: { answers: ["SQLite", "user_note: it is small"] } };
  const session = new Rollout("/shop").call("request_user_input", { questions }, JSON.stringify({ answers }));
  expect(client().read(session)).toEqual([{ type: "answer", question: "Store?", text: "SQLite; it is small" }]);
});

test("an older client's commands and edits are read from its calls, in each form that it wrote", () => {
  const patch = "*** Begin Patch\n*** Add File: src/a.js\n+a\n*** End Patch";
  const ended = { command: ["bash", "-lc", "make"], exit_code: 2, aggregated_output: "No rule" };
  const session = new Rollout("/shop", LEGACY);
  session
    .event("user_message", { message: "Build it" })
    .call(
      "shell",
      { command: ["git", "log", "a b"], workdir: "src" },
      '{"output":"fatal","metadata":{"exit_code":128}}',
    )
    .call("shell_command", { command: "make" }, "Exit code: 2\nOutput:\nNo rule", (call_id) =>
      session.event("exec_command_end", { call_id, ...ended }),
    )
    .call("exec_command", { cmd: "npm test" }, "Process running with session ID 7\nOutput:\n")
    .call("write_stdin", { session_id: 7 }, "Process exited with code 0\nOutput:\nExit code: 1 is expected")
    .script("exec_command", { cmd: "ls" }, '{"chunk_id":"1","exit_code":0,"output":"src"}')
    .call("apply_patch", patch, "Exit code: 0\nOutput:\nSuccess. Updated the following files:\nA src/a.js")
    .event("agent_message", { message: "Built." });
  expect(client().read(session)).toEqual([
    prompt(1, "Build it"),
    command("git log 'a b'", "fatal", true, "/shop/src"),
    command("make", "No rule", true),
    command("npm test", "Exit code: 1 is expected", false),
    command("ls", "src", false),
    { type: "edit", path: "/shop/src/a.js", created: true },
    { type: "reply", text: "Built." },
  ]);
});

test("a compaction gives its summary without the client's paragraph, and repeats no prompt", () => {
  const message =
    "Another language model started to solve this problem and produced a summary. Use it:\nTotals are fixed.";
  const session = new Rollout("/shop").add("compacted", {
    message,
    replacement_history: [{ role: "user", content: "Old" }],
  });
  expect(client().read(session)).toMatchObject([
    { type: "compaction" },
    { type: "summary", text: "Totals are fixed." },
  ]);
});

test("a rewind goes on in a new file, on any later day, and either file stands for the session", () => {
  const { home, source, readOn } = client();
  const first = new Rollout("/shop").prompt("One");
  const history_base = { end_ordinal_exclusive: first.ordinal };
  const path = first.prompt("Two").prompt("Three").save(home);
  const before = readOn(path).events;
  const { signature } = source().stat(path);
  const later = new Rollout("/shop", { file: codexId(2), start: "2026-04-01T09:00:00Z", meta: { history_base } });
  const rewound = later.prompt("Four").save(home);

  expect(source().stat(path).signature).not.toBe(signature);
  expect(source().identify(rewound)).toEqual({ sessionId: first.id, transcript: path });
  expect(source().list([])).toHaveLength(1);
  const after = readOn(rewound).events;
  expect(after).toEqual([{ type: "rewind", turn: 2 }, prompt(4, "Four")]);
  expect([...source().read(rewound, undefined).events].filter(({ type }) => type !== "place")).toMatchObject([
    ...before,
    ...after,
  ]);
});

test("an older client's fork is read without what it copied", () => {
  const fork = new Rollout("/shop", { id: codexId(5), meta: { ...LEGACY.meta, forked_from_id: codexId(1) } });
  fork.step = 1;
  fork.event("task_started", { turn_id: codexId(2) }).event("user_message", { message: "The parent's" });
  fork.event("task_started", { turn_id: codexId(6) }).event("user_message", { message: "Its own" });
  expect(client().read(fork)).toEqual([{ type: "fork", parent: codexId(1) }, prompt(1, "Its own")]);
});

test("a sub-agent's work and report are its session's, even if its file comes late, and its orders are not the user's", () => {
  const { home, source, readOn } = client();
  const main = new Rollout("/shop").prompt("Look");
  const peer = new Rollout("/shop", { id: codexId(3) }).command("echo peer");
  peer.save(home);
  const path = main
    .item("SubAgentActivity", { agent_thread_id: codexId(2) })
    .item("CollabAgentToolCall", { receiver_thread_ids: [peer.id] })
    .save(home);
  expect(readOn(path).events).toEqual([prompt(1, "Look")]);

  const meta = {
    session_id: main.id,
    thread_source: "subagent",
    forked_from_id: main.id,
    subagent_history_start_ordinal: 4,
  };
  const side = new Rollout("/shop", { id: codexId(2), meta })
    .command("echo copied")
    .prompt("Never ask the user")
    .command("ls", "", 2)
    .reply("Looking.")
    .event("task_complete", { last_agent_message: "It is empty." })
    .save(home);
  expect(readOn(path).events).toEqual([command("ls", "", true), { type: "report", text: "It is empty." }]);
  expect(readOn(path).events).toEqual([]);
  expect(source().identify(side)).toEqual({ sessionId: main.id, transcript: path });
  expect(source().startedIn(side, [])).toBe("");
});

test("a session is read on after it is archived, and a renamed copy is still recognised", () => {
  const { box, home, source, readOn } = client();
  const path = new Rollout("/shop").prompt("One").save(home);
  readOn(path);
  const archived = box.path(".codex/archived_sessions", basename(path));
  mkdirSync(box.path(".codex/archived_sessions"));
  renameSync(path, archived);
  expect(source().find(codexId(1), [])).toBe(archived);
  expect(readOn(archived)).toMatchObject({ events: [], reading: { resumed: true } });
  copyFileSync(archived, box.path("copy.jsonl"));
  expect(source().identify(box.path("copy.jsonl")).sessionId).toBe(codexId(1));
  expect([...source().read(box.path("copy.jsonl"), undefined).events].at(-1)).toMatchObject(prompt(1, "One"));
});

test("unknown records are counted, a damaged one is reported, and the rest is read", () => {
  const { home, readOn } = client();
  const session = new Rollout("/shop").add("hologram", {}).item("Daydream").event("token_count");
  appendFileSync(session.save(home), '{"timestamp":"2026-');
  const { events, reading } = readOn(session.prompt("Still here").reply("Yes").save(home));
  expect(events).toEqual([prompt(1, "Still here"), { type: "reply", text: "Yes" }]);
  expect(reading.unknown()).toBe(2);
  expect(reading.problems()).toEqual([expect.stringContaining("skipped 1 damaged record")]);
});
