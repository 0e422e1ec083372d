import type { Checkout } from "../../../base/places/checkout.ts";
import { ownSubmodules, type Project } from "../../../base/places/project.ts";
import { error, type Problem, warning } from "../setup.ts";

// `init` reaches the worktrees and submodules that exist. These are the findings for those that came later.

const mend = (agent: string): string => `Run \`cpr init --agent ${agent}\`, with \`--global\` to reach all at once.`;

export function notInWorktree(title: string, agent: string): Problem {
  return error(`${title} runs no hooks in a worktree that lacks cpr's files, as this one does. ${mend(agent)}`);
}

export function notInSubmodules(
  title: string,
  agent: string,
  project: Project,
  isReached: (submodule: Checkout) => boolean,
): Problem[] {
  const left = ownSubmodules(project).find((submodule) => !isReached(submodule));
  return left ? [warning(`${title} runs no hooks when started in the submodule ${left.root}. ${mend(agent)}`)] : [];
}
