import type { AgentSetup, Environment } from "@cpr-memory/core";
import { inspect } from "./inspect.ts";
import { planInstall, planUninstall } from "./plan.ts";
import { isTrusted } from "./trust.ts";

export function agentSetup(env: Environment): AgentSetup {
  return {
    install: (target, { launcher }) => planInstall(target, launcher, env),
    uninstall: (target) => planUninstall(target, env),
    inspect: (project) => inspect(project, env),
    consents: ({ project }) => [
      {
        step: `Start Gemini CLI in ${project?.root ?? "each project"} and trust the folder, when it asks or with /permissions.`,
        given: project && isTrusted(project.root, env),
      },
    ],
  };
}
