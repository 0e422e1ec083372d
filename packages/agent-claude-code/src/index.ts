import { existsSync } from "node:fs";
import { definePlugin, type Plugin } from "@cpr-memory/core/kit";
import { hooks } from "./hooks.ts";
import { configDir } from "./paths.ts";

const plugin: Plugin = definePlugin({
  name: "agent-claude-code",
  apiVersion: 1,
  agents: {
    "claude-code": {
      title: "Claude Code",
      detect: (env) => Boolean(env.CLAUDE_CONFIG_DIR) || existsSync(configDir(env)),
      hooks,
      currentSession: (env) => env.CLAUDE_CODE_SESSION_ID || undefined,
      reopenCommand: (sessionId) => `claude --resume ${sessionId}`,
      transcripts: async (env) => (await import("./transcript/source.ts")).transcriptSource(env),
      setup: async (env) => (await import("./setup/setup.ts")).agentSetup(env),
      instructions: async (env) => (await import("./instructions.ts")).agentInstructions(env),
      importSources: async (env, root) => (await import("./auto-memory.ts")).importSources(env, root),
    },
  },
});

export default plugin;
