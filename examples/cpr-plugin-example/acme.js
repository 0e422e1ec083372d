// An agent for Acme, a made-up client. It sends each hook `{ event, session, cwd, text }` and reads `{ context }` back.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

/** @param {import("cpr-memory/plugin").Environment} env */
const folderOf = (env) => env.ACME_HOME || join(homedir(), ".acme");

/** @type {import("cpr-memory/plugin").Agent} */
export const acme = {
  title: "Acme",
  detect: (env) => existsSync(folderOf(env)),
  reopenCommand: (sessionId) => `acme open ${sessionId}`,
  currentSession: (env) => env.ACME_SESSION,

  hooks: {
    replyLimit: 8000,
    replyUnit: "bytes",
    parse(payload) {
      const { event, session, cwd, text } = JSON.parse(payload);
      const common = { sessionId: session, cwd, transcript: undefined, installedBy: "settings" };
      if (event === "start") return { ...common, type: "session-start", source: "new" };
      if (event === "prompt") return { ...common, type: "prompt", text };
      if (event === "done") return { ...common, type: "turn-end", lastReply: text };
      return undefined;
    },
    canReply: ({ type }) => type !== "turn-end",
    reply: ({ type }, context) => (type === "turn-end" ? "" : JSON.stringify({ context })),
  },

  // Every hook loads this file, so these two wait until they are needed.
  transcripts: async (env) => (await import("./acme-transcripts.js")).transcriptsIn(join(folderOf(env), "sessions")),
  setup: async (env) => (await import("./acme-setup.js")).setupFor(folderOf(env)),
};
