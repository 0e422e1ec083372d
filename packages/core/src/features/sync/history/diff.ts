import { structuredPatch } from "diff";
import { shownText } from "../../../model/documents/shown.ts";
import type { Contents } from "./contents.ts";
import type { FileChange } from "./log.ts";

/** Finding the shortest diff is quadratic in the lines that differ. Past this many, it is not shown. */
const MAX_EDITS = 2000;

export interface ShownChange {
  path: string;
  change: "added" | "changed" | "deleted";
  /** Hunks in unified form. Null if it was not asked for, is too long, or its old text was purged. */
  diff: string | null;
}

/** Each version is redacted whole, since a hunk may lie in the middle of a `<private>` block. */
async function diffOf(contents: Contents, { before, after }: FileChange): Promise<string | null> {
  const [old, text] = [before, after].map((hash) => (hash === undefined ? "" : contents.find(hash)));
  if (old === undefined || text === undefined) return null;
  const patch = structuredPatch("", "", await shownText(old), await shownText(text), "", "", {
    context: 2,
    maxEditLength: MAX_EDITS,
  });
  const hunks = patch?.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines,
  ]);
  return hunks?.join("\n") ?? null;
}

export async function showChange(
  contents: Contents,
  change: FileChange,
  label: string,
  withDiff: boolean,
): Promise<ShownChange> {
  return {
    path: label,
    change: change.before === undefined ? "added" : change.after === undefined ? "deleted" : "changed",
    diff: withDiff ? await diffOf(contents, change) : null,
  };
}
