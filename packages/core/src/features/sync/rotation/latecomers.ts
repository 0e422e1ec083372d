import { CprError } from "../../../base/errors.ts";
import { oneLine, shorten } from "../../../base/wording.ts";
import { completionRecord } from "../../../model/commits/succession.ts";
import type { Identity } from "../../../workspace/config/identity.ts";
import type { FolderState } from "../folder/state.ts";
import type { History } from "../history/history.ts";
import type { Listing, Remote } from "../remote/remote.ts";

const MAX_NAMED = 5;

/**
 * A folder that has not heard of a rotation goes on pulling with the old key, from a sync client that is behind or from
 * a remote that someone has set back. At its first sync with the new key it would pass all that on as its own work.
 * So this throws if it has commits from others that the new key's side lacks.
 */
export function refuseLatecomers(
  remote: Remote,
  { heads, isRotated }: Listing,
  history: History,
  state: FolderState,
  me: Identity,
): void {
  if (!isRotated || state.encrypted !== remote.name || state.rotatedTo === remote.key?.id) return;
  const vouched = history.ancestors(heads);
  // A commit's author can be made up, and `taken` cannot. A folder that an earlier cpr synced has only the author.
  const taken = state.taken ?? [];
  const unknown = [...history.ancestors(state.heads)].filter((id) => !vouched.has(id));
  const late = history
    .headers(unknown)
    .filter(({ id, author, machine }) => taken.includes(id) || author !== me.author || machine !== me.machine);
  if (late.length === 0 && !unknown.some((id) => taken.includes(id))) return;
  const authors = new Set(late.map(({ author, machine }) => `${author}@${machine}`));
  const paths = new Set(late.flatMap(({ changes }) => changes.map(({ path }) => path)));
  const what = [...paths].slice(0, MAX_NAMED).concat(paths.size > MAX_NAMED ? "more" : []);
  const detail = late.length > 0 ? ` (${shorten(oneLine(`${[...authors].join(", ")}: ${what.join(", ")}`), 300)})` : "";
  throw new CprError(
    `Remote ${remote.name}: this folder pulled changes with the old key${detail}, and the rotation did not carry them over. ` +
      "Nothing is synced until their author sends them with the new key, or you read them in `cpr history`, delete what does not belong, and run `cpr sync --yes`.",
  );
}

/** What `state.taken` becomes once the folder has merged these heads. */
export function takenWith(heads: string[], history: History, state: FolderState): string[] {
  const known = history.ancestors(state.heads);
  return history.tips([...(state.taken ?? []), ...heads.filter((id) => !known.has(id))]);
}

/** Deletes what a machine that had not heard of the rotation wrote in the first format, once the new key's side has it. */
export async function dropStragglers(remote: Remote, { records }: Listing, sent: ReadonlySet<string>): Promise<void> {
  if (remote.key && records.includes(completionRecord(remote.key))) await remote.withKey(undefined).drop(sent);
}
