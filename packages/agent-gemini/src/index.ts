import { existsSync } from "node:fs";
import { definePlugin, type Plugin } from "@cpr-memory/core/kit";
import { hooks } from "./hooks.ts";
import { configDir } from "./paths.ts";
import { activeSession } from "./transcript/layout.ts";

const plugin: Plugin = definePlugin({
  name: "agent-gemini",
  apiVersion: 1,
  agents: {
    gemini: {
      title: "Gemini CLI",
      detect: (env) => existsSync(configDir(env)),
      hooks,
      reopenCommand: (sessionId) => `gemini --resume ${sessionId}`,
      // Its shell is not told the session's id.
      currentSession: (env) => (env.GEMINI_CLI ? activeSession(env, process.cwd()) : undefined),
      transcripts: async (env) => (await import("./transcript/source.ts")).transcriptSource(env),
      setup: async (env) => (await import("./setup/setup.ts")).agentSetup(env),
      instructions: async (env) => (await import("./instructions.ts")).agentInstructions(env),
    },
  },
});

export default plugin;
