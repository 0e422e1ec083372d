import { join } from "node:path";
import { describe, expect, test } from "vitest";
import plugin from "../../packages/agent-claude-code/src/index.ts";
import { type AgentSamples, testAgent } from "../../packages/core/src/ports/conformance.ts";
import { Transcript } from "../support/transcript.ts";

const claude = plugin.agents["claude-code"];

const samples: AgentSamples = {
  env: (home) => ({ CLAUDE_CONFIG_DIR: join(home, ".claude") }),
  payloads({ root, sessionId, prompt }) {
    const sent = (name: string, fields = {}) =>
      JSON.stringify({ hook_event_name: name, session_id: sessionId, cwd: root, ...fields });
    const bash = { tool_name: "Bash", tool_input: { command: "make" } };
    return {
      "session-start": sent("SessionStart", { source: "startup" }),
      prompt: sent("UserPromptSubmit", { prompt }),
      "before-action": sent("PreToolUse", bash),
      "action-failed": sent("PostToolUseFailure", { ...bash, error: "Exit code 2" }),
      "subagent-start": sent("SubagentStart", { agent_id: "a1" }),
      "turn-end": sent("Stop"),
      "before-compaction": sent("PreCompact", { trigger: "auto" }),
      "after-compaction": sent("PostCompact"),
      "session-end": sent("SessionEnd"),
    };
  },
  session({ root, home, sessionId, prompt, reply }) {
    const path = join(home, ".claude/projects", root.replace(/[^a-zA-Z0-9]/g, "-"), `${sessionId}.jsonl`);
    const file = new Transcript({ sessionId })
      .prompt(prompt)
      .fail("make marmalade", "no rule")
      .reply(reply)
      .saveAs(path, root);
    return { transcript: file, file };
  },
  settings: ({ root, home }) => ({
    [join(root, ".claude/settings.local.json")]: '{\r\n\t"permissions": {"allow": ["Bash(make:*)"]}\r\n}',
    [join(home, ".claude/settings.json")]: '{ "model" : "opus", "hooks": {} }\n',
    [join(home, ".claude/.claude.json")]: '{"numStartups":3}',
  }),
};

describe("Claude Code", () => testAgent(test, claude, samples));

const withSource = (change) => ({
  transcripts: async (env) => {
    const source = await claude.transcripts(env);
    return Object.assign(Object.create(source), { read: (...args) => change(source, ...args) });
  },
});

const withReading = (change) =>
  withSource((source, transcript, cursor) => {
    const reading = source.read(transcript, cursor);
    const events = [...reading.events];
    const whole = { resumed: reading.resumed, events, cursor: () => reading.cursor(), problems: () => [] };
    return { ...whole, ...change(whole) };
  });

test.each([
  ["cuts a reply short", /loses text/, { hooks: { ...claude.hooks, reply: (_, text) => text.slice(0, 9000) } }],
  ["offers replies that it drops", /turn-end loses text/, { hooks: { ...claude.hooks, canReply: undefined } }],
  [
    "keeps text in its cursor",
    /marmalade/,
    withReading(({ events, cursor }) => ({ cursor: () => ({ ...cursor(), events }) })),
  ],
  [
    "loses the record at a cut",
    /after a cut at byte/,
    withReading(({ events, resumed }) => ({ events: events.slice(Number(resumed)) })),
  ],
  [
    "leaves a file behind",
    /deep-equal/,
    {
      async setup(env) {
        const setup = await claude.setup(env);
        return {
          ...setup,
          uninstall: (target) => ({ changes: setup.uninstall(target).changes.slice(0, -1), remarks: [] }),
        };
      },
    },
  ],
])("the suite fails an agent that %s", async (_, message, agent) => {
  const runs = [];
  testAgent((_name, run) => runs.push(run), agent, samples);
  await expect(async () => {
    for (const run of runs) await run();
  }).rejects.toThrow(message);
});
