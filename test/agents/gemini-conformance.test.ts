import { join } from "node:path";
import { describe, test } from "vitest";
import plugin from "../../packages/agent-gemini/src/index.ts";
import { type AgentSamples, testAgent } from "../../packages/core/src/ports/conformance.ts";
import { GeminiTranscript } from "../support/gemini-transcript.ts";
import { Folder } from "../support/sandbox.ts";

function stored(home: string, root: string, transcript: GeminiTranscript) {
  const dir = new Folder(join(home, ".gemini/tmp/my-shop"));
  const name = `chats/session-2026-01-05T10-00-${transcript.sessionId.slice(0, 8)}.jsonl`;
  return dir.write({ ".project_root": root, [name]: transcript.text }).path(name);
}

const samples: AgentSamples = {
  env: (home) => ({ GEMINI_CLI_HOME: home }),
  payloads({ root, home, sessionId, prompt }) {
    const transcript_path = stored(home, root, new GeminiTranscript(sessionId).prompt("Hello").reply("Hello."));
    const sent = (name: string, fields = {}) =>
      JSON.stringify({ hook_event_name: name, session_id: sessionId, transcript_path, cwd: root, ...fields });
    return {
      "session-start": sent("BeforeAgent", { prompt, transcript_path: join(home, "not-yet.jsonl") }),
      prompt: sent("BeforeAgent", { prompt }),
      "before-action": sent("AfterTool", { tool_name: "run_shell_command", tool_input: { command: "make" } }),
      "subagent-start": sent("BeforeTool", { tool_name: "invoke_agent", tool_input: { agent_name: "generalist" } }),
      "turn-end": sent("AfterAgent"),
      "session-end": sent("SessionEnd"),
    };
  },
  session({ root, home, sessionId, prompt, reply }) {
    const transcript = new GeminiTranscript(sessionId)
      .prompt(prompt)
      .shell("make marmalade", "no rule", 2, reply)
      .compact("Jam was priced.", prompt)
      .resume()
      .prompt("Never mind")
      .reply("Right.")
      .rewind();
    const file = stored(home, root, transcript);
    return { transcript: file, file };
  },
  settings: ({ root, home }) => ({
    [join(root, ".gemini/settings.json")]: '{\r\n\t// Ours\r\n\t"mcpServers": {"db": {"command": "db"}}\r\n}',
    [join(home, ".gemini/settings.json")]: '{ "ui" : {"theme": "ANSI"}, "hooks": {} }\n',
  }),
};

describe("Gemini CLI", () => testAgent(test, plugin.agents.gemini, samples));
