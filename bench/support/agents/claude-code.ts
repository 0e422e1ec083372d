import { appendFileSync, statSync } from "node:fs";
import { sessionId, Transcript } from "../../../test/support/transcript.ts";
import { type BenchAgent, bareLines } from "../agent.ts";

const agent: BenchAgent = {
  session(project) {
    const session = new Transcript();
    const path = project.machine.path(`${session.sessionId}.jsonl`);
    return {
      args: [path],
      bare: bareLines(path),
      add({ prompt, file, source, search, failure, success, commit, replies }) {
        session
          .prompt(prompt)
          .reply(replies[0])
          .tool("Read", { file_path: file }, source, { details: { type: "text", file: { content: source } } })
          .bash(search.command, search.output)
          .fail(failure.command, failure.output)
          .edit(file)
          .bash(success.command, success.output)
          .commit(commit.hash, commit.subject)
          .reply(replies[1]);
        appendFileSync(path, session.text());
        session.records.length = 0;
        return statSync(path).size;
      },
    };
  },

  payloads(project) {
    const transcript = new Transcript().prompt("Fix the totals").edit("src/money.ts").reply("Done.");
    const session = { session_id: sessionId(1), transcript_path: transcript.save(project), cwd: project.dir };
    const sent = (name: string, fields: object) => ({ ...session, hook_event_name: name, ...fields });
    const failed = { tool_input: { command: "npm test" }, error: "TypeError: loadx is not a function" };
    return {
      start: sent("SessionStart", { source: "startup", session_id: sessionId(2), transcript_path: "" }),
      "start after a compaction": sent("SessionStart", { source: "compact" }),
      prompt: sent("UserPromptSubmit", { prompt: "How does billing work?" }),
      "before an edit": sent("PreToolUse", { tool_name: "Edit", tool_input: { file_path: "src/t.ts" } }),
      "failed command": sent("PostToolUseFailure", { tool_name: "Bash", ...failed }),
      "sub-agent's start": sent("SubagentStart", { agent_id: "a1" }),
      "end of a turn": sent("Stop", { last_assistant_message: "Done." }),
      "before a compaction": sent("PreCompact", { trigger: "auto" }),
      "after a compaction": sent("PostCompact", { trigger: "auto" }),
      "end of the session": sent("SessionEnd", { reason: "other" }),
    };
  },
};

export default agent;
