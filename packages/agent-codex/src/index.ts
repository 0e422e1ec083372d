import { existsSync } from "node:fs";
import { definePlugin, type Plugin } from "@cpr-memory/core/kit";
import { hooks } from "./hooks.ts";
import { codexHome } from "./paths.ts";

const plugin: Plugin = definePlugin({
  name: "agent-codex",
  apiVersion: 1,
  agents: {
    codex: {
      title: "Codex",
      detect: (env) => existsSync(codexHome(env)),
      hooks,
      currentSession: (env) => env.CODEX_SESSION_ID || env.CODEX_THREAD_ID || undefined,
      reopenCommand: (sessionId) => `codex resume ${sessionId}`,
      transcripts: async (env) => (await import("./transcript/source.ts")).transcriptSource(env),
      setup: async (env) => (await import("./setup/setup.ts")).agentSetup(env),
      instructions: async (env) => (await import("./instructions.ts")).agentInstructions(env),
    },
  },
});

export default plugin;
