import { existsSync } from "node:fs";
import { join } from "node:path";
import type { FileChange } from "../../../base/files/changes.ts";
import { readText } from "../../../base/files/read.ts";
import type { Project } from "../../../base/places/project.ts";
import type { InstallOptions, Launcher, SetupTarget } from "../setup.ts";
import { gone } from "./launcher.ts";

/** The projects and worktrees of one repository are set up together. */
const topOf = (project: Project): string => project.checkout?.mainRoot ?? project.root;

/**
 * The projects for whose sake an agent's user settings hold cpr's entries, which do nothing in a folder that is not
 * approved. The entries go with the last of them. The list is empty where `cpr init --global` put them there.
 */
export class Dependents {
  private readonly folders: Set<string>;
  private readonly path: string;
  private readonly before: string | undefined;

  constructor(receiptsDir: string, agent: string) {
    this.path = join(receiptsDir, `${agent}-dependents.txt`);
    this.before = readText(this.path);
    this.folders = new Set(this.before?.split("\n").filter(Boolean));
  }

  get any(): boolean {
    return this.folders.size > 0;
  }

  has(project: Project): boolean {
    return this.folders.has(topOf(project));
  }

  /** Notes that `target` needs the entries in the user's settings. `present` says whether they were there before. */
  join({ scope, project }: SetupTarget, present: boolean): void {
    if (scope === "user" || !project) this.folders.clear();
    else if (this.any || !present) this.folders.add(topOf(project));
  }

  /** Notes that `target` needs them no more. True if they are to go. */
  leave({ scope, project }: SetupTarget): boolean {
    const last =
      scope === "user" || !project || (this.folders.delete(topOf(project)) && ![...this.folders].some(existsSync));
    if (last) this.folders.clear();
    return last;
  }

  change(): FileChange {
    return { path: this.path, before: this.before, after: [...this.folders].join("\n") || undefined };
  }
}

/** The launcher for the user's settings. One project's own copy of cpr does not displace another that works. */
export function sharedLauncher({ launcher, ownCopy }: InstallOptions, present: string[] | undefined): Launcher {
  const [program, ...args] = present ?? [];
  return ownCopy && program && gone("", [present], "").length === 0 ? [program, ...args] : launcher;
}
