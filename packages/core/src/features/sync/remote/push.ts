import { inParallel, type OnProgress } from "../../../base/parallel.ts";
import type { History } from "../history/history.ts";
import type { Listing, Remote } from "./remote.ts";

/** The writes that bring a remote up to date, in their order. */
export interface PushPlan {
  format: boolean;
  commits: string[];
  heads: string[];
  /** Keys of objects that lie behind a purge. */
  sweep: string[];
  oldHeads: string[];
  wants: string[];
  oldWants: string[];
}

export interface PushInput {
  heads: string[];
  listing: Listing;
  /** The listed heads that could not be used, each with the commits that it lacks. */
  incomplete: Map<string, string[]>;
  /** A purge has not been carried out on the remote yet. */
  sweep: boolean;
  /** Reads every object back, and gives up on heads that stay incomplete. */
  repair: boolean;
}

async function unreadable(remote: Remote, ids: string[], onProgress: OnProgress): Promise<string[]> {
  const found: string[] = [];
  let done = 0;
  await inParallel(ids, async (id) => {
    if (!(await remote.getCommit(id))) found.push(id);
    onProgress(++done, ids.length);
  });
  return found;
}

/** What the remote holds is worked out from its heads, never remembered, so a wiped remote is filled again. */
export async function planPush(
  remote: Remote,
  history: History,
  { heads, listing, incomplete, sweep, repair }: PushInput,
  onProgress: OnProgress,
): Promise<PushPlan> {
  const ours = history.ancestors(heads);
  const gone = history.goneBehind(heads);
  const offered = new Set([...ours].filter((id) => history.has(id) && !gone.has(id)));
  const theirs = history.ancestors(listing.heads.filter((id) => !incomplete.has(id)));
  const asked = listing.wants.filter((id) => offered.has(id));
  const purged = history.purgesOf(heads).length > 0 && (sweep || repair || listing.heads.some((id) => gone.has(id)));
  const objects = asked.length > 0 || purged || repair ? await remote.objects() : undefined;

  // Where one commit is missing, others usually are.
  const isLost = (id: string): boolean => objects !== undefined && !objects.get(id)?.some((key) => remote.isOwn(key));
  const absent = [...offered].filter((id) => !theirs.has(id) || isLost(id));
  const commits = repair ? await unreadable(remote, [...offered], onProgress) : [...new Set([...absent, ...asked])];
  const waiting = repair ? new Map<string, string[]>() : incomplete;
  const lacking = new Set([...waiting.values()].flat().filter((id) => !gone.has(id)));
  const abandoned = repair ? [...incomplete.keys()] : [];
  const behindPurge = [...gone, ...history.ancestors(abandoned)].filter((id) => gone.has(id) || !ours.has(id));
  return {
    format: !listing.hasFormat && heads.length > 0,
    commits,
    heads: heads.filter((id) => !listing.heads.includes(id)),
    sweep: purged ? [...new Set(behindPurge)].flatMap((id) => objects?.get(id) ?? []) : [],
    oldHeads: [...listing.heads.filter((id) => ours.has(id) && !heads.includes(id)), ...abandoned],
    wants: [...lacking].filter((id) => !listing.wants.includes(id)),
    oldWants: listing.wants.filter((id) => offered.has(id) || gone.has(id) || (waiting.size === 0 && heads.length > 0)),
  };
}

/** A marker is written only after all that it names, and deleted only after its successor's is written. */
export function push(remote: Remote, history: History, plan: PushPlan, onProgress: OnProgress): Promise<void> {
  return remote.batch(async () => {
    if (plan.format) await remote.putFormat();
    let done = 0;
    await inParallel(plan.commits, async (id) => {
      await remote.putCommit(id, history.bytes(id));
      onProgress(++done, plan.commits.length);
    });
    await inParallel(plan.heads, (id) => remote.mark("head", id));
    await remote.deleteObjects(plan.sweep);
    await inParallel(plan.oldHeads, (id) => remote.unmark("head", id));
    await inParallel(plan.wants, (id) => remote.mark("want", id));
    await inParallel(plan.oldWants, (id) => remote.unmark("want", id));
  });
}
