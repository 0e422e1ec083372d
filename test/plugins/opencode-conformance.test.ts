import { join } from "node:path";
import { test } from "vitest";
import plugin from "../../packages/agent-opencode/src/index.ts";
import { testAgent } from "../../packages/core/src/ports/conformance.ts";
import { OpenCodeSession } from "../support/opencode-session.ts";
import { Folder } from "../support/sandbox.ts";

testAgent(test, plugin.agents.opencode, {
  payloads({ root, sessionId, prompt }) {
    const moments = ["session-start", "prompt", "before-action", "action-failed", "subagent-start", "turn-end"];
    const sent = (event: string) => [event, JSON.stringify({ event, sessionId, cwd: root, prompt, command: "make" })];
    return Object.fromEntries([...moments, "before-compaction", "session-end"].map(sent));
  },

  // A database has no torn bytes, so the session is cut after each write that the client makes.
  session({ root, home, sessionId, prompt, reply }) {
    const session = new OpenCodeSession(root, sessionId)
      .update({ title: "Marmalade and gooseberry prices" })
      .prompt(prompt)
      .bash("make marmalade", "no rule", 2)
      .subagent("ses_child", "The rule is there.", (child) => child.edit("Makefile").reply("The rule is there."))
      .compact("The marmalade has a rule.")
      .bash("make marmalade")
      .reply(reply);
    const grow = () => session.writes.length > 0 && Boolean(session.save(new Folder(home), 1));
    return { transcript: session.save(new Folder(home), 1), grow };
  },

  settings: ({ root, home }) => ({
    [join(root, "opencode.jsonc")]: '// mine\r\n{\t"mcp": {},}',
    [join(root, ".opencode/plugins/mine.js")]: "export const Mine = async () => ({});",
    [join(home, ".config/opencode/opencode.json")]: '{ "model" : "a/b" }',
  }),
});
