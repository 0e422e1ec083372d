import { realpathSync } from "node:fs";
import { basename, join, sep } from "node:path";
import type { FileChange } from "../../base/files/changes.ts";
import { namesIn, readText } from "../../base/files/read.ts";
import { writeAtomic } from "../../base/files/write.ts";
import type { Home } from "../../base/places/home.ts";
import { slugOf } from "../../model/spaces.ts";
import { launcherThrough, recordedIn, startScript } from "../../ports/agent/kit/launcher.ts";
import type { Launcher, SetupTarget } from "../../ports/agent/setup.ts";
import { COMMAND } from "../../workspace/state/background.ts";
import { readyFolder } from "../../workspace/state/ready-folder.ts";

export interface Start {
  launcher: Launcher;
  /** Whether this cpr is installed in the project. */
  ownCopy: boolean;
  /** What the launcher needs in the cpr home. */
  changes(): FileChange[];
}

/** How agents are to start this Node and this script: their PATH may lack cpr, or have another Node first. */
export function startOfThisCpr({ scope, project }: SetupTarget, home: Home): Start {
  // Homebrew deletes a version's folder when it upgrades, and keeps this link.
  const node = process.execPath.replace(/\/Cellar\/(node[^/]*)\/[^/]+\//, "/opt/$1/");
  const script = realpathSync(COMMAND);
  const top = scope === "project" ? (project?.checkout?.mainRoot ?? project?.mainRoot) : undefined;
  const ownCopy = top !== undefined && script.startsWith(top + sep);
  if (process.platform === "win32") {
    // An MCP server is started without a shell, and none is sure to be there.
    return { launcher: [node.replaceAll(sep, "/"), script.replaceAll(sep, "/")], ownCopy, changes: () => [] };
  }
  // A copy that is installed in one project must not come to serve the others.
  const own = ownCopy ? `-${slugOf(basename(top))}` : "";
  const path = join(home.stateDir, `start${own}.sh`);
  return {
    launcher: launcherThrough(path),
    ownCopy,
    changes() {
      const [before, after] = [readText(path), startScript(node, script, readyFolder(home))];
      return before === after ? [] : [{ path, before, after, about: before && "where Node and cpr are" }];
    },
  };
}

/** Brings the start files that lead to this cpr up to date, so that an upgrade needs no `cpr init`. */
export function renewStartFiles(home: Home): void {
  for (const name of namesIn(home.stateDir).filter((each) => /^start(?:-.*)?\.sh$/.test(each))) {
    const path = join(home.stateDir, name);
    const before = readText(path) ?? "";
    const [node, script] = recordedIn(before) ?? [];
    const after = node && script === COMMAND ? startScript(node, script, readyFolder(home)) : before;
    if (after !== before) writeAtomic(path, after);
  }
}
