import { join } from "node:path";
import { test } from "vitest";
import { Rollout } from "../../../test/support/codex-rollout.ts";
import { testAgent } from "../../core/src/ports/conformance.ts";
import plugin from "../src/index.ts";

const TOML = '\uFEFFmodel = "mine" # the best\r\n\r\n[mcp_servers.docs]\r\ncommand = "docs"\r\n# no line ending';
const JSON_HOOKS = '{"hooks":{\n\t"Stop" : [ {"hooks":[{"type":"command","command":"say done"}]} ] } }';

testAgent(test, plugin.agents.codex, {
  env: (home) => ({ CODEX_HOME: join(home, ".codex") }),

  payloads({ root, sessionId, prompt }) {
    const payload = (hook_event_name: string, fields = {}) =>
      JSON.stringify({ session_id: sessionId, transcript_path: null, cwd: root, hook_event_name, ...fields });
    const bash = { tool_name: "Bash", tool_input: { command: "npm test" }, tool_use_id: "exec-1" };
    return {
      "session-start": payload("SessionStart", { source: "startup" }),
      prompt: payload("UserPromptSubmit", { prompt }),
      "before-action": payload("PreToolUse", bash),
      "action-failed": payload("PostToolUse", { ...bash, tool_response: "Error: no" }),
      "subagent-start": payload("SubagentStart", { agent_id: "a1" }),
      "turn-end": payload("Stop"),
      "after-compaction": payload("PostCompact"),
      "session-end": payload("SessionEnd"),
    };
  },

  session({ root, home, sessionId, prompt, reply }) {
    // Without items, a command is known only from its call and its result together.
    const file = new Rollout(root, { id: sessionId, meta: { history_mode: "legacy" } })
      .prompt(prompt)
      .call("shell_command", { command: "ls marmalade" }, "Exit code: 2\nOutput:\nNo such file")
      .reply(reply)
      .event("thread_rolled_back", { num_turns: 1 })
      .save(join(home, ".codex"));
    return { transcript: file, file };
  },

  settings: ({ root, home }) =>
    Object.fromEntries(
      [root, home].flatMap((top) => [
        [join(top, ".codex/config.toml"), TOML],
        [join(top, ".codex/hooks.json"), JSON_HOOKS],
      ]),
    ),
});
