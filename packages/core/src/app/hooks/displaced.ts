import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { isInside } from "../../base/files/paths.ts";
import { formerRoots } from "../../base/places/former-roots.ts";
import { approvedProjects } from "../../base/places/home.ts";
import type { Project } from "../../base/places/project.ts";

/** Why an approved project's memory does not reach this folder, which was moved or is another project's worktree. */
export function displaced(project: Project): string | undefined {
  const { root, mainRoot, checkout, configFile, stateDir, home } = project;
  const approved = Object.keys(approvedProjects(home));
  const { strayedFrom } = checkout ?? {};
  if (strayedFrom && approved.some((folder) => isInside(folder, strayedFrom))) {
    return `this worktree or its repository was moved. Ask the user to run \`git worktree repair\`.`;
  }
  if (existsSync(stateDir) && formerRoots(project).length > 0) {
    return `the project's folder was moved or renamed. Nothing is lost. Ask the user to run \`cpr init\` here, which approves it as \`cpr trust\` does and connects the agent again.`;
  }
  if (!checkout?.linked || !configFile || mainRoot !== root) return undefined;
  const inMain = join(checkout.mainRoot, relative(checkout.root, root));
  return approved.includes(inMain) || approved.some((folder) => isInside(folder, checkout.commonDir))
    ? `this worktree's .cprrc has a project id of its own. Ask the user to review it and run \`cpr trust\` here, which gives it its own memory.`
    : undefined;
}
