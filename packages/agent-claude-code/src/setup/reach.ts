import { statSync } from "node:fs";
import { join } from "node:path";
import { linkedWorktrees, type Project } from "@cpr-memory/core/kit";
import { topFolder } from "./places.ts";

/** The client finds a main worktree only as the folder that holds `.git`. Else it knows worktrees by their git folder. */
export function gitFolderApart(project: Project): string | undefined {
  const { checkout } = project;
  const isApart = checkout && checkout.commonDir !== join(topFolder(project), ".git");
  return isApart && linkedWorktrees(checkout).length > 0 ? checkout.commonDir : undefined;
}

/** Why the client would not read the top folder's local settings from a subfolder or a worktree, if it would not. */
export function whyOutOfReach(project: Project): string | undefined {
  if (process.platform === "win32") return "on Windows";
  if (!project.checkout) return "outside git";
  if (gitFolderApart(project)) return "whose git folder is bare or kept apart";
  const owners = [".", ".git", ".claude"].map(
    (name) => statSync(join(topFolder(project), name), { throwIfNoEntry: false })?.uid,
  );
  return owners.some((uid) => uid !== undefined && uid !== process.geteuid?.()) ? "that another user owns" : undefined;
}
