import type { AgentSetup, Environment } from "@cpr-memory/core";
import { inspect } from "./inspect.ts";
import { planInstall, planUninstall } from "./plan.ts";
import { isTrusted } from "./trust.ts";

export function agentSetup(env: Environment): AgentSetup {
  return {
    install: (target, options) => planInstall(target, options, env),
    uninstall: (target) => planUninstall(target, env),
    inspect: (project, receiptsDir) => inspect(project, receiptsDir, env),
    consents: ({ project }) => [
      {
        step: `Start Gemini CLI in ${project?.root ?? "each project"} and trust the folder, when it asks or with /permissions.`,
        given: project && isTrusted(project.root, env),
      },
    ],
  };
}
