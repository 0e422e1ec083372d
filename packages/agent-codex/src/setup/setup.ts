import type { AgentSetup, Environment } from "@cpr-memory/core";
import { consents, inspect } from "./inspect.ts";
import { planInstall, planUninstall } from "./plan.ts";

export function agentSetup(env: Environment): AgentSetup {
  return {
    install: (target, options) => planInstall(target, options, env),
    uninstall: (target) => planUninstall(target, env),
    inspect: (project, receiptsDir) => inspect(project, receiptsDir, env),
    consents: (target) => consents(target, env),
  };
}
