import { appendFileSync, statSync } from "node:fs";
import { GeminiTranscript } from "../../../test/support/gemini-transcript.ts";
import { type BenchAgent, bareLines } from "../agent.ts";

const agent: BenchAgent = {
  session(project) {
    const session = new GeminiTranscript();
    const path = session.save(project);
    return {
      args: [path],
      bare: bareLines(path),
      add({ prompt, file, source, search, failure, success, commit, replies }) {
        session.records.length = 0;
        session
          .prompt(prompt)
          .call({ name: "read_file", args: { file_path: file }, told: source }, replies[0])
          .shell(search.command, search.output)
          .shell(failure.command, failure.output, 1)
          .edit(file)
          .shell(success.command, success.output)
          .shell(`git commit -am "${commit.subject}"`, `[main ${commit.hash}] ${commit.subject}`)
          .reply(replies[1]);
        appendFileSync(path, session.text);
        return statSync(path).size;
      },
    };
  },

  payloads(project) {
    const transcript = new GeminiTranscript().prompt("Fix the totals").edit("src/money.ts").reply("Done.");
    const session = { session_id: transcript.sessionId, transcript_path: transcript.save(project), cwd: project.dir };
    const sent = (name: string, fields = {}) => ({ ...session, hook_event_name: name, ...fields });
    const failed = { llmContent: "Output: TypeError: loadx is not a function\nExit Code: 1" };
    let starts = 0;
    // A start is answered once, so each round needs one of its own.
    const anew = (payload: () => object) => ({ toJSON: payload });
    return {
      start: anew(() => sent("BeforeAgent", { session_id: `next-${++starts}`, transcript_path: "", prompt: "Go on" })),
      "start after a compaction": anew(() => {
        transcript.compact("The totals were fixed.").reply("Done.").save(project);
        return sent("BeforeAgent", { prompt: "Go on" });
      }),
      prompt: anew(() => {
        transcript.reply("Done.").save(project);
        return sent("BeforeAgent", { prompt: "How does billing work?" });
      }),
      "before an edit": sent("AfterTool", { tool_name: "replace", tool_input: { file_path: "src/t.ts" } }),
      "failed command": sent("AfterTool", {
        tool_name: "run_shell_command",
        tool_input: { command: "npm test" },
        tool_response: failed,
      }),
      "sub-agent's start": sent("BeforeTool", { tool_name: "invoke_agent", tool_input: { agent_name: "generalist" } }),
      "end of a turn": sent("AfterAgent"),
      "end of the session": sent("SessionEnd"),
    };
  },
};

export default agent;
