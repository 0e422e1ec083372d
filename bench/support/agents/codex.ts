import { statSync } from "node:fs";
import { codexId, Rollout } from "../../../test/support/codex-rollout.ts";
import { type BenchAgent, bareLines } from "../agent.ts";

const agent: BenchAgent = {
  session({ dir, machine }) {
    const session = new Rollout(dir);
    const home = machine.home.path(".codex");
    const path = session.save(home);
    return {
      args: [path],
      bare: bareLines(path),
      add({ prompt, file, source, search, failure, success, commit, replies }) {
        session
          .prompt(prompt)
          .reply(replies[0])
          .command(`cat ${file}`, source)
          .command(search.command, search.output)
          .command(failure.command, failure.output, 1)
          .edit(file)
          .command(success.command, success.output)
          .command(`git commit -am "${commit.subject}"`, `[main ${commit.hash}] ${commit.subject}`)
          .reply(replies[1])
          .event("task_complete", { last_agent_message: replies[1] });
        return statSync(session.save(home)).size;
      },
    };
  },

  payloads({ dir, machine }) {
    const error = "TypeError: loadx is not a function";
    const session = new Rollout(dir).prompt("Fix the totals").edit("src/money.ts").command("npm test", error, 1);
    const transcript_path = session.reply("Done.").save(machine.home.path(".codex"));
    const sent = (hook_event_name: string, fields = {}) => ({
      hook_event_name,
      session_id: session.id,
      transcript_path,
      cwd: dir,
      ...fields,
    });
    const patch = { command: "*** Begin Patch\n*** Update File: src/t.ts\n@@\n*** End Patch" };
    const bash = { tool_name: "Bash", tool_input: { command: "npm test" }, tool_use_id: "call_1" };
    return {
      start: sent("SessionStart", { source: "startup", session_id: codexId(2), transcript_path: null }),
      "start after a compaction": sent("SessionStart", { source: "compact" }),
      prompt: sent("UserPromptSubmit", { prompt: "How does billing work?" }),
      "before an edit": sent("PreToolUse", { tool_name: "apply_patch", tool_input: patch }),
      "failed command": sent("PostToolUse", { ...bash, tool_response: error }),
      "sub-agent's start": sent("SubagentStart", { agent_id: codexId(3) }),
      "end of a turn": sent("Stop"),
      "after a compaction": sent("PostCompact"),
      "end of the session": sent("SessionEnd"),
    };
  },
};

export default agent;
