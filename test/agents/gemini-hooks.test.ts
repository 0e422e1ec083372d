import { expect, test } from "vitest";
import { hooks } from "../../packages/agent-gemini/src/hooks.ts";
import { GeminiTranscript, SESSION } from "../support/gemini-transcript.ts";
import type { TestProject } from "../support/sandbox.ts";
import { project as newProject } from "../support/setup.ts";

const FULL = 600_000;
const MEMORY = { ".cpr/MEMORY.md": "# Memory\n\n- Prices are in cents\n" };
const PROMPT = { hook_event_name: "BeforeAgent", prompt: "Go on" };
const after = (tool_name: string, fields = {}) => ({ hook_event_name: "AfterTool", tool_name, ...fields });
const begun = () => new GeminiTranscript().prompt("One", "# cpr memory").reply("A");

const payloadOf = (project: TestProject, transcript: GeminiTranscript, fields) =>
  JSON.stringify({ session_id: SESSION, transcript_path: transcript.save(project), cwd: project.dir, ...fields });

async function reply(project: TestProject, transcript: GeminiTranscript, fields) {
  const { stdout } = await project.run(["hook", "gemini"], { input: payloadOf(project, transcript, fields) });
  await project.idle();
  return stdout ? JSON.parse(stdout).hookSpecificOutput : {};
}

function briefDue(transcript: GeminiTranscript, fields, project = newProject()) {
  const event = hooks.parse(payloadOf(project, transcript, fields), { GEMINI_CLI_HOME: project.machine.home.dir });
  return event?.type === "session-start" ? event.source : "no";
}

const removingFirst = (transcript: GeminiTranscript) =>
  transcript.add({ $patch: { removeIds: [transcript.prompts[0]] } });

test.each([
  ["the first prompt", "new", new GeminiTranscript(), PROMPT],
  ["a later prompt", "no", begun(), PROMPT],
  ["a prompt after a resume", "resumed", begun().resume(), PROMPT],
  ["a prompt after a resume that dropped the brief", "new", removingFirst(begun().resume()), PROMPT],
  ["a prompt after /compress", "compacted", begun().compact("Work."), PROMPT],
  ["a prompt that will set off a compaction", "compacted", begun().prompt("Two").reply("B", FULL), PROMPT],
  ["a result that will set off a compaction", "compacted", begun().asked("glob", FULL), after("glob")],
  ["a sub-agent's result in a full session", "no", begun().asked("invoke_agent", FULL), after("glob")],
  [
    "a result after a foreseen compaction",
    "no",
    begun().reply("B", FULL).compact("Work.").asked("glob"),
    after("glob"),
  ],
  ["a result after an unforeseen compaction", "compacted", begun().compact("Work.").asked("glob"), after("glob")],
  ["a prompt after a turn that was full", "compacted", begun().asked("glob", FULL).reply("B", FULL), PROMPT],
  ["a result in a session that stays full", "no", begun().reply("B", FULL).asked("glob", FULL), after("glob")],
  [
    "a result after a late compaction",
    "compacted",
    begun().asked("glob", FULL).asked("glob", FULL).compact("Work.").asked("glob"),
    after("glob"),
  ],
  [
    "a prompt after a rewind past the brief",
    "new",
    begun().prompt("Two").reply("B").prompt("Three").reply("C").rewind(0),
    PROMPT,
  ],
  ["a prompt after a rewind that keeps the brief", "no", begun().prompt("Two").reply("B").rewind(), PROMPT],
  ["a prompt after a very long reply", "no", begun().prompt("Two").reply("B".repeat(200_000)), PROMPT],
])("%s gets %s brief", (_, source, transcript, fields) => {
  expect(briefDue(transcript, fields)).toBe(source);
});

test("a compaction is foreseen at the user's own threshold", () => {
  const project = newProject({
    ".gemini/settings.json": '{\n// "compressionThreshold": 0.9\n"model": {"compressionThreshold": 0.2}}',
  });
  const transcript = begun().reply("B", 250_000);
  expect(briefDue(transcript, PROMPT, project)).toBe("compacted");
  expect(briefDue(transcript, PROMPT)).toBe("no");
});

test("tools that run side by side bring one brief, and each its own reminders", async () => {
  const project = newProject(MEMORY);
  await project.cpr("knowledge", "failure", "Running `node bundle.js`", "--problem", "It overwrites the sources");
  const transcript = begun().asked("run_shell_command", FULL);
  const ran = (command: string) => reply(project, transcript, after("run_shell_command", { tool_input: { command } }));
  const { hookEventName, additionalContext } = await ran("node bundle.js");
  expect(hookEventName).toBe("AfterTool");
  expect(additionalContext).toMatch(/^# cpr memory.*Prices are in cents.*\n\ncpr memory: .*It overwrites the sources/s);
  expect(await ran("ls")).toEqual({});
});

test("a command that fails again is told what fixed it last time", async () => {
  const project = newProject();
  const error = "Error: Cannot find module './price-table.json'";
  const earlier = new GeminiTranscript("77777777-earlier").prompt("Build it").shell("node build.js", error, 1);
  earlier.edit("price-table.json").shell("node build.js", "built").reply("Done.").save(project);
  await reply(project, earlier, { hook_event_name: "AfterAgent", session_id: earlier.sessionId });
  const fields = {
    tool_input: { command: "node build.js" },
    tool_response: { llmContent: `Output: ${error}\nExit Code: 1` },
  };
  const { additionalContext } = await reply(
    project,
    begun().asked("run_shell_command"),
    after("run_shell_command", fields),
  );
  expect(additionalContext).toContain("after editing price-table.json");
});

test("the client's own sub-agents get the standing notes, and one that may be remote does not", async () => {
  const project = newProject(MEMORY);
  const invoke = (agent_name: string) =>
    reply(project, begun(), {
      hook_event_name: "BeforeTool",
      tool_name: "invoke_agent",
      tool_input: { agent_name, prompt: "Look." },
    });
  expect((await invoke("generalist")).tool_input).toEqual({
    agent_name: "generalist",
    prompt: expect.stringMatching(/^Look\.\n\n.*Prices are in cents/s),
  });
  expect(await invoke("vendor")).toEqual({});
});

test("a session whose memory cannot be loaded is told why with its first prompt", async () => {
  const project = newProject(MEMORY).write({ ".cprrc": "{ broken" });
  const { additionalContext } = await reply(project, new GeminiTranscript(), PROMPT);
  expect(additionalContext).toContain("cpr memory is off in this session");
});
