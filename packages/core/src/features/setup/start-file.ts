import { realpathSync } from "node:fs";
import { basename, join, sep } from "node:path";
import type { FileChange } from "../../base/files/changes.ts";
import { readText } from "../../base/files/read.ts";
import type { Home } from "../../base/places/home.ts";
import { slugOf } from "../../model/spaces.ts";
import { launcherThrough, startScript } from "../../ports/agent/kit/launcher.ts";
import type { Launcher, SetupTarget } from "../../ports/agent/setup.ts";

export interface Start {
  launcher: Launcher;
  /** What the launcher needs in the cpr home. */
  changes(): FileChange[];
}

/** How agents are to start this Node and this script: their PATH may lack cpr, or have another Node first. */
export function startOfThisCpr({ scope, project }: SetupTarget, home: Home): Start {
  // Homebrew deletes a version's folder when it upgrades, and keeps this link.
  const node = process.execPath.replace(/\/Cellar\/(node[^/]*)\/[^/]+\//, "/opt/$1/");
  const script = realpathSync(join(import.meta.dirname, "cpr.cjs"));
  if (process.platform === "win32") {
    // An MCP server is started without a shell, and none is sure to be there.
    return { launcher: [node.replaceAll(sep, "/"), script.replaceAll(sep, "/")], changes: () => [] };
  }
  // A copy that is installed in one project must not come to serve the others.
  const top = scope === "project" ? (project?.checkout?.mainRoot ?? project?.mainRoot) : undefined;
  const own = top && script.startsWith(top + sep) ? `-${slugOf(basename(top))}` : "";
  const path = join(home.stateDir, `start${own}.sh`);
  return {
    launcher: launcherThrough(path),
    changes() {
      const [before, after] = [readText(path), startScript(node, script)];
      return before === after ? [] : [{ path, before, after, about: before && "where Node and cpr are" }];
    },
  };
}
