import { CprError } from "../../base/errors.ts";
import { renamePatiently, writeAtomic } from "../../base/files/write.ts";
import { approvedProjects, type Environment, type Home, savedApprovals } from "../../base/places/home.ts";
import type { Project } from "../../base/places/project.ts";
import type { Settings } from "../../model/settings.ts";

/** The settings that decide what a folder runs, reads and sends. */
export type Terms = Pick<Settings, "project" | "remote" | "plugins">;

const TERMS = ["project", "remote", "plugins"] as const;

export type Approval =
  | { approved: true }
  | {
      approved: false;
      /** What differs from the approved terms. Empty if the folder was never approved. */
      changed: (keyof Terms)[];
      /** Why, and the command that mends it. */
      reason: string;
    };

export function approvalOf(project: Project, terms: Terms, home: Home, env: Environment): Approval {
  if (!project.configFile) {
    return { approved: false, changed: [], reason: `${project.root} has no .cprrc. Run \`cpr init\` there.` };
  }
  if (env.CPR_TRUST === "1") return { approved: true };
  const given = approvedProjects(home)[project.mainRoot];
  if (!given) {
    const reason = `${project.root} is not approved on this machine. Run \`cpr init\` or \`cpr trust\` there.`;
    return { approved: false, changed: [], reason };
  }
  const changed = TERMS.filter((key) => JSON.stringify(given[key]) !== JSON.stringify(terms[key]));
  if (changed.length === 0) return { approved: true };
  const reason = `.cprrc changed its ${changed.join(" and ")} since it was approved. Review it, then run \`cpr trust\`.`;
  return { approved: false, changed, reason };
}

export function requireApproval(approval: Approval): void {
  if (!approval.approved) throw new CprError(approval.reason);
}

/** Approves the project with these terms, or withdraws its approval when given none. */
export async function setApproval(project: Project, terms: Terms | undefined, home: Home): Promise<void> {
  const { withLock } = await import("../../base/files/lock.ts");
  await withLock(`${home.approvalsFile}.lock`, () => {
    // A damaged list may still be mended by hand, for the other projects in it.
    if (!savedApprovals(home)) renamePatiently(home.approvalsFile, `${home.approvalsFile}.damaged`);
    const given = terms && { project: terms.project, remote: terms.remote, plugins: terms.plugins };
    const all = { ...approvedProjects(home), [project.mainRoot]: given };
    writeAtomic(home.approvalsFile, `${JSON.stringify(all, null, 2)}\n`);
  });
}
