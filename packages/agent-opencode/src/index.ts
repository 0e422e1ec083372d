import { existsSync } from "node:fs";
import { definePlugin, type Plugin } from "@cpr-memory/core/kit";
import { hooks } from "./hooks.ts";
import { configDir, dataDir } from "./paths.ts";

const plugin: Plugin = definePlugin({
  name: "agent-opencode",
  apiVersion: 1,
  agents: {
    opencode: {
      title: "OpenCode",
      detect: (env) => existsSync(configDir(env)) || existsSync(dataDir(env)),
      hooks,
      // The client names no session to its shell. cpr's plugin does.
      currentSession: (env) => env.OPENCODE_SESSION_ID || undefined,
      reopenCommand: (sessionId) => `opencode --session ${sessionId}`,
      transcripts: async (env) => (await import("./transcript/source.ts")).transcriptSource(env),
      setup: async (env) => (await import("./setup/setup.ts")).agentSetup(env),
      instructions: async (env) => (await import("./instructions.ts")).agentInstructions(env),
    },
  },
});

export default plugin;
