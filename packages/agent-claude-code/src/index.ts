import { definePlugin, type Plugin } from "@cpr-memory/core/ports/plugin";
import { hooks } from "./hooks.ts";

const plugin: Plugin = definePlugin({
  name: "agent-claude-code",
  apiVersion: 1,
  agents: {
    "claude-code": {
      hooks,
      reopenCommand: (sessionId) => `claude --resume ${sessionId}`,
      transcripts: async (env) => (await import("./transcript/source.ts")).transcriptSource(env),
      setup: async (env) => (await import("./setup/setup.ts")).agentSetup(env),
    },
  },
});

export default plugin;
