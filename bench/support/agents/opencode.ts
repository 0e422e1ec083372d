import { statSync } from "node:fs";
import { createRequire } from "node:module";
import { DATA_DIR, OpenCodeSession } from "../../../test/support/opencode-session.ts";
import type { BenchAgent } from "../agent.ts";

const BARE = `
  const database = new (require(process.argv[1]))(process.argv[2]);
  for (const table of ["message", "part"]) {
    for (const [data] of database.prepare("SELECT data FROM " + table).raw().iterate()) JSON.parse(data);
  }`;

const agent: BenchAgent = {
  session({ dir, machine }) {
    const session = new OpenCodeSession(dir);
    const path = machine.home.path(DATA_DIR, "opencode.db");
    return {
      args: [],
      bare: ["-e", BARE, createRequire(import.meta.url).resolve("libsql"), path],
      add({ prompt, file, source, search, failure, success, commit, replies }) {
        session
          .prompt(prompt)
          .reply(replies[0])
          .tool("read", { filePath: file }, { output: source, metadata: { display: { text: source } } })
          .bash(search.command, search.output)
          .bash(failure.command, failure.output, 1)
          .edit(file)
          .bash(success.command, success.output)
          .bash(`git commit -am "${commit.subject}"`, `[main ${commit.hash}] ${commit.subject}`)
          .reply(replies[1])
          .save(machine.home);
        session.messages.length = 0;
        return statSync(path).size;
      },
    };
  },

  payloads({ dir, machine }) {
    const session = new OpenCodeSession(dir).prompt("Fix the totals").edit("src/money.ts").reply("Done.");
    session.save(machine.home);
    const sent = (event: string, fields = {}) => ({ event, sessionId: session.id, cwd: dir, ...fields });
    return {
      start: sent("session-start", { sessionId: "ses_next" }),
      "start after a compaction": sent("session-start", { compacted: true }),
      prompt: sent("prompt", { prompt: "How does billing work?" }),
      "before an edit": sent("before-action", { files: ["src/t.ts"] }),
      "failed command": sent("action-failed", { command: "npm test", error: "TypeError: loadx is not a function" }),
      "sub-agent's start": sent("subagent-start", { subagent: "ses_child" }),
      "end of a turn": sent("turn-end"),
      "before a compaction": sent("before-compaction"),
      "end of the session": sent("session-end"),
    };
  },
};

export default agent;
