import { existsSync } from "node:fs";
import { approvedProjects, findHome, savedApprovals } from "../../base/places/home.ts";
import { findProject, type Project } from "../../base/places/project.ts";
import { printable, shorten } from "../../base/wording.ts";
import type { Approval } from "../../workspace/config/approval.ts";
import { causeOf } from "../../workspace/state/failure-log.ts";

const OFF = "cpr memory is off in this session:";

/** The project, if this user approved it at some time: a wrong `.cprrc` cannot say whether it still is. */
export function onceApproved(cwd: string): Project | undefined {
  try {
    const project = findProject(cwd);
    const trusted = process.env.CPR_TRUST === "1" && project.configFile;
    return trusted || approvedProjects(findHome(process.env))[project.mainRoot] ? project : undefined;
  } catch {
    return undefined;
  }
}

/** Why a project that is not approved has no brief. Nothing where it never was, and never a word from its `.cprrc`. */
export async function notApproved(
  project: Project,
  { changed }: Extract<Approval, { approved: false }>,
): Promise<string | undefined> {
  if (changed.length > 0) {
    const what = `.cprrc changed its ${changed.join(" and ")} since it was approved`;
    return `${OFF} ${what}. Ask the user to review it and run \`cpr trust\`; only they may approve it.`;
  }
  const moved = (await import("./displaced.ts")).displaced(project);
  if (moved) return `${OFF} ${moved}`;
  if (!existsSync(project.stateDir)) return undefined;
  if (!project.configFile) {
    return (
      onceApproved(project.root) && `${OFF} .cprrc is missing. Ask the user to restore it, or to run \`cpr init\`.`
    );
  }
  const home = findHome(process.env);
  return savedApprovals(home)
    ? undefined
    : `${OFF} ${home.approvalsFile} cannot be read. Ask the user to run \`cpr trust\`.`;
}

export function failed(cause: string): string {
  const why = shorten(printable(cause), 240).replace(/\.$/, "");
  return `${OFF} ${why}. Run \`cpr doctor\` to find the fault, then \`cpr resume\` for the brief.`;
}

/** A plugin's or a library's error can hold anything. */
export async function redactedCause(error: unknown): Promise<string> {
  return (await import("../../model/secrets/redact.ts")).redact(causeOf(error));
}
