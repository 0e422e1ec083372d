import { join, relative } from "node:path";
import { type Checkout, hookEntries, otherCheckouts, type Project, readJson, readText } from "@cpr-memory/core/kit";
import { HOOKS } from "./entries.ts";

/** The client's folder at the project's place in a worktree, or at the top of a submodule. */
export function folderIn({ root, commonDir }: Checkout, project: Project): string {
  const below = project.checkout?.commonDir === commonDir ? relative(project.checkout.root, project.root) : "";
  return join(root, below, ".gemini");
}

/** Only a file that cpr wrote to is parsed: any other may be in any state. */
export function hasHooks(folder: string): boolean {
  const path = join(folder, "settings.json");
  return Boolean(readText(path)?.includes("hook gemini")) && hookEntries(readJson(path), HOOKS).length > 0;
}

/** The client reads only the settings of the folder that it starts in, so each worktree and submodule needs its own. */
export function otherFolders(project: Project): string[] {
  return otherCheckouts(project).map((checkout) => folderIn(checkout, project));
}
