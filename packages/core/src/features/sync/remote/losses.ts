import { counted } from "../../../base/wording.ts";
import type { History } from "../history/history.ts";
import { type Listing, PART_BYTES, type Remote } from "./remote.ts";

/**
 * A warning, if the remote lacks objects that a first pull would need. A sync goes by the heads alone, so it would not
 * notice until a new machine asked for them, when the last one that had them might be gone.
 */
export async function lossWarnings(remote: Remote, { heads }: Listing, history: History): Promise<string[]> {
  const needed = history.headers(history.closure(heads));
  if (needed.length === 0) return [];
  const objects = await remote.ownObjects();
  const lost = needed.filter(({ id, size }) => (objects.get(id)?.length ?? 0) < Math.ceil(size / PART_BYTES));
  if (lost.length === 0) return [];
  return [
    `${remote.name} lacks ${counted(lost.length, "version")} that a new machine would need. Run \`cpr sync --repair\` to upload what is missing.`,
  ];
}
