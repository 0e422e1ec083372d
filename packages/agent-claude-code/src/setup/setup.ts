import type { Environment } from "@cpr-memory/core";
import type { AgentSetup } from "@cpr-memory/core/kit";
import { inspect } from "./inspect.ts";
import { planInstall, planUninstall } from "./plan.ts";
import { planRenewal } from "./renew.ts";
import { parseStatus } from "./status-line.ts";

export function agentSetup(env: Environment): AgentSetup {
  return {
    install: (target, options) => planInstall(target, options, env),
    uninstall: (target) => planUninstall(target, env),
    renew: (target, options) => planRenewal(target, options, env),
    inspect: (project, receiptsDir) => inspect(project, receiptsDir, env),
    parseStatus,
  };
}
