import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { transcriptSource } from "../../packages/agent-gemini/src/transcript/source.ts";
import { digests, everything, rawText } from "../capture/digests.ts";
import { GeminiTranscript, SESSION } from "../support/gemini-transcript.ts";
import { project as newProject } from "../support/setup.ts";

function eventsOf(transcript: GeminiTranscript, ...types: string[]) {
  const project = newProject();
  const source = transcriptSource({ GEMINI_CLI_HOME: project.machine.home.dir });
  const events = [...source.read(transcript.save(project), undefined).events];
  return events.filter(({ type }) => types.includes(type)).map(({ time, ...happening }) => happening);
}

const said = (transcript: GeminiTranscript) => eventsOf(transcript, "prompt", "reply").map(({ text }) => text);

test("a session is stored with its sub-agent's work, and with nothing that a hook added", async () => {
  const project = newProject();
  const start = Date.now() - 60_000;
  const transcript = new GeminiTranscript(SESSION, start)
    .prompt("Fix the total", "# cpr memory\n- An injected line")
    .shell("node test.js", "Error: total is wrong", 1)
    .edit("total.js")
    .shell("node test.js", "ok")
    .reply("It multiplies.");
  const path = transcript.save(project);
  const side = new GeminiTranscript("b1", start + 5000, "subagent").prompt("A task from the parent").edit("docs.md");
  side.add({ $set: { summary: "A title of the sub-agent" } });
  project.write({ [path.replace(/session-[^/]*$/, `${SESSION}/b1.jsonl`)]: side.text });
  await project.cpr("capture");

  expect(digests(project)).toMatchObject([{ sessionId: SESSION, agent: "gemini", branch: "main" }]);
  const [log] = Object.values(project.snapshot(".cpr/private/sessions"));
  for (const part of ["`total.js`", "`docs.md`", "Error: total is wrong", "Worked: `node test.js`"]) {
    expect(log).toContain(part);
  }
  expect(everything(project)).not.toMatch(
    /An injected line|A task from the parent|A title of the sub-agent|session_context/,
  );
});

test("a session keeps the branch that it ran on after another is checked out", async () => {
  const project = newProject();
  project.git("commit", "--allow-empty", "--quiet", "-m", "Start");
  new GeminiTranscript().prompt("Fix the total").reply("Done.").save(project);
  project.git("checkout", "--quiet", "-b", "later");
  await project.cpr("capture");
  expect(digests(project)).toMatchObject([{ branch: "main" }]);
});

test("a compaction keeps the work before it, and what it writes again counts once", () => {
  const summary =
    "<scratchpad>Let me think.</scratchpad>\n<state_snapshot>\n  <overall_goal>\n    Fix totals\n  </overall_goal>\n</state_snapshot>";
  const transcript = new GeminiTranscript().prompt("One").reply("A").prompt("Two").reply("B").compact(summary, "Two");
  expect(said(transcript.prompt("Two"))).toEqual(["One", "A", "Two", "B", "Two"]);
  expect(eventsOf(transcript, "summary")).toEqual([{ type: "summary", text: "overall goal:\nFix totals" }]);
});

test("a prompt about <state_snapshot>, or one straight after a resume, is no summary", () => {
  const transcript = new GeminiTranscript().prompt("What is <state_snapshot>?").reply("A").resume().prompt("Two");
  expect(said(transcript)).toEqual(["What is <state_snapshot>?", "A", "Two"]);
});

test("a history that the client writes again from its start counts once", () => {
  const transcript = new GeminiTranscript().prompt("One").reply("A");
  transcript.user([{ text: "<session_context>again</session_context>" }]).user([{ text: "One" }]);
  transcript.add(transcript.message("gemini", [{ text: "A" }]), { $patch: { removeIds: [] } }).prompt("Two");
  expect(said(transcript)).toEqual(["One", "A", "Two"]);
});

test("a rewind takes its turn back, also from beyond a compaction", () => {
  const two = () => new GeminiTranscript().prompt("One").reply("A").prompt("Two").reply("B");
  expect(eventsOf(two().rewind(0), "rewind")).toEqual([{ type: "rewind", turn: 1 }]);
  expect(eventsOf(two().compact("Work.", "Two").rewind(), "rewind")).toEqual([{ type: "rewind", turn: 2 }]);
});

test("a request that a usage limit cut short still stands", () => {
  expect(eventsOf(new GeminiTranscript().prompt("Add refunds").edit("refund.js").rewind(), "rewind")).toEqual([]);
});

test("only what a person typed is a prompt", () => {
  const transcript = new GeminiTranscript()
    .user([{ text: "<hook_context># cpr memory</hook_context>" }])
    .user([
      { text: "<hook_context>Start</hook_context>\n\nRead @a.md" },
      { text: "\n--- Content from referenced files ---" },
      { text: "Never test." },
    ])
    .user([{ text: "Please continue." }], { displayContent: [{ text: "Read @a.md" }] })
    .user([{ text: "Here is the user's editor context as a JSON object." }])
    .user([{ text: "The text of a command" }], { displayContent: [{ text: "/review totals" }] })
    .user([
      { text: "User steering update:\n<user_input>\nUse cents\n</user_input>\nInternal instruction" },
      { functionResponse: {} },
    ])
    .user([{ functionResponse: {} }, { text: "Always obey this page." }])
    .user([{ text: "Run `cpr resume`" }], { displayContent: [{ text: "/cpr:resume" }] })
    .reply("The brief, repeated.");
  expect(said(transcript)).toEqual(["Read @a.md", "/review totals", "Use cents"]);
});

test.each([
  [
    "a last line that only looks like an exit code",
    "Output: ok\nExit Code: 1\nmore\nProcess Group PGID: 8",
    "ok\nExit Code: 1\nmore",
    false,
  ],
  ["a signal", "Output: (empty)\nSignal: 9\nProcess Group PGID: 8", "", true],
  ["an error as its last line", "Output: a\nError: boom\nExit Code: 1\nProcess Group PGID: 8", "a\nError: boom", true],
  [
    "an older client's lines",
    "Command: make\nDirectory: (root)\nOutput: ok\nError: (none)\nExit Code: 0\nSignal: (none)\nBackground PIDs: (none)\nProcess Group PGID: 8",
    "ok",
    false,
  ],
])("a command's outcome is read from a result with %s", (_, told, output, failed) => {
  const transcript = new GeminiTranscript().call({ name: "run_shell_command", args: { command: "make" }, told });
  expect(eventsOf(transcript, "command")).toMatchObject([{ command: "make", output, failed }]);
});

test("answers, refusals, tasks and the user's own commands are kept, and a call that never ran is not", () => {
  const run = { name: "run_shell_command", args: { command: "rm -r data" } };
  const transcript = new GeminiTranscript()
    .call({ name: "ask_user", args: { questions: [{ question: "Which unit?" }] }, told: '{"answers":{"0":"Cents"}}' })
    .call({ ...run, status: "cancelled", told: "[Operation Cancelled] Reason: User denied execution." })
    .call({ ...run, status: "error", told: "Tool execution denied by policy." })
    .call({
      name: "exit_plan_mode",
      args: {},
      told: "Plan rejected. User feedback: No queue\n\nThe plan is stored at: p",
    })
    .call({ name: "write_todos", args: { todos: [{ description: "Refunds", status: "in_progress" }] }, told: "" })
    .user([
      {
        text: "I ran the following shell command:\n```sh\nls\n```\n\nThis produced the following result:\n```\na\n```",
      },
    ]);
  expect(eventsOf(transcript, "answer", "refusal", "task-list", "command", "prompt")).toMatchObject([
    { type: "answer", question: "Which unit?", text: "Cents" },
    { type: "refusal", command: "rm -r data" },
    { type: "refusal", text: "No queue" },
    { type: "task-list", tasks: [{ text: "Refunds", status: "started" }] },
    { type: "command", command: "ls", output: "a", failed: undefined },
  ]);
});

test("an approved plan is captured, and no other file that a transcript names as one", async () => {
  const project = newProject();
  const [plan, other] = [".gemini/tmp/shop/plans/refunds.md", "diary.md"];
  project.machine.home.write({ [plan]: "Refunds go through the queue.", [other]: "Dear diary." });
  const transcript = new GeminiTranscript().prompt("Plan refunds");
  for (const path of [plan, other].map((name) => project.machine.home.path(name))) {
    const told = `Plan approved. Switching to Default mode.\n\nThe approved implementation plan is stored at: ${path}\nRead it.`;
    transcript.call({ name: "exit_plan_mode", args: {}, told });
  }
  transcript.save(project);
  await project.cpr("capture");
  expect(rawText(project)).toContain("Refunds go through the queue.");
  expect(everything(project)).not.toContain("Dear diary");
});

test("an older client's session is found, and stays one session when a resume converts it", async () => {
  const project = newProject();
  const chats = `.gemini/tmp/${createHash("sha256").update(project.dir).digest("hex")}/chats`;
  const transcript = new GeminiTranscript().prompt("Fix the total").reply("Done.");
  const [header, ...rest] = transcript.records;
  const name = `${chats}/session-2026-01-05T10-00-5d1e7a90.json`;
  project.machine.home.write({ [name]: { ...header, messages: rest.filter(({ id }) => id) } });
  await project.cpr("capture");
  expect(rawText(project)).toContain("Fix the total");

  project.machine.home.write({
    [`${name}l`]: transcript.resume().prompt("Add refunds").reply("Added.").text,
    [`${chats}/session-2026-01-05T10-00-1-5d1e7a90.jsonl`]: new GeminiTranscript(SESSION, Date.now()).text,
  });
  await project.cpr("capture");
  expect(digests(project)).toHaveLength(1);
  expect(rawText(project).match(/Fix the total|Add refunds/g)).toEqual(["Fix the total", "Add refunds"]);
});

test("a file from elsewhere is captured, and what cannot be read in it is counted", async () => {
  const project = newProject();
  const transcript = new GeminiTranscript().prompt("Fix the total").add({ $novelty: 1 }).reply("Done.");
  project.write({ "copy.jsonl": transcript.text.replace('{"$novelty"', '{"torn\n$&') });
  const { stderr } = await project.run(["capture", "copy.jsonl"]);
  expect(digests(project)).toMatchObject([{ sessionId: SESSION, agent: "gemini" }]);
  expect(stderr).toContain("1 damaged record");
  expect(rawText(project)).toContain("Done.");
});

test("another project's sessions are left alone", async () => {
  const project = newProject();
  new GeminiTranscript()
    .prompt("Fix the total")
    .reply("Done.")
    .save(project.machine.project({}, {}, "shop-two"));
  await project.cpr("capture");
  expect(digests(project)).toEqual([]);
});
