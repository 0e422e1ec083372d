import { existsSync } from "node:fs";
import { definePlugin, type Plugin } from "@cpr-memory/core/kit";
import { configDir } from "./paths.ts";

const plugin: Plugin = definePlugin({
  name: "agent-cursor",
  apiVersion: 1,
  agents: {
    cursor: {
      title: "Cursor",
      detect: (env) => existsSync(configDir(env)),
      setup: async (env) => (await import("./setup.ts")).agentSetup(env),
    },
  },
});

export default plugin;
