import { CprError } from "../../../base/errors.ts";
import { shortId } from "../../../model/commits/commit.ts";
import { type Space, vaultFolder } from "../../../model/spaces.ts";
import { isSyncable } from "../folder/paths.ts";
import type { HistoryLog } from "./log.ts";
import { changedPaths } from "./merger.ts";

/** One file to put back. Undefined text deletes a file that did not exist then. */
export interface Restoration {
  path: string;
  text: string | undefined;
  /** The hash of the text that it replaces, which history has. */
  replaces: string | undefined;
}

/** Undoes the latest change to a file. */
export function planUndo(log: HistoryLog, path: string, label: string): Restoration[] {
  const [latest] = log.versions(path);
  const before = latest?.changes[0]?.before;
  const text = before && log.contents.find(before);
  if (text === undefined) throw new CprError(`History has no earlier version of ${label}.`);
  return [{ path, text, replaces: log.tree.get(path) }];
}

/** Goes back to a commit, for one file or for the space. The changelog is only ever added to, so it stays. */
export function planRestore(log: HistoryLog, space: Space, commit: string, only?: string): Restoration[] {
  if (log.history.missingFor(commit).length > 0) {
    throw new CprError(`Version ${shortId(commit)} is incomplete here. Run \`cpr sync --repair\` on each machine.`);
  }
  const [now, then] = [log.tree, log.history.treeOf(commit)];
  if (only !== undefined && !then.has(only)) throw new CprError(`Version ${shortId(commit)} has no file ${only}.`);
  const isWanted = (path: string): boolean =>
    only === undefined ? !path.startsWith(`${vaultFolder(space, "events")}/`) : path === only;
  return changedPaths(now, then)
    .filter((path) => isWanted(path) && isSyncable({ space, path }))
    .map((path) => ({ path, text: log.contents.get(then.get(path)), replaces: now.get(path) }));
}
