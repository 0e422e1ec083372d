import type { History } from "./history.ts";

/** Drops every commit that was made without knowing of all the purges at `heads`, or that they do not descend from. */
export function dropPurged(history: History, heads: string[]): void {
  const all = history.purgesOf(heads).length;
  if (all === 0) return;
  const ancestors = history.ancestors(heads);
  const current = new Set<string>();
  for (const { id, parents, cut } of history.headers(ancestors)) {
    if (cut ? cut.purges.length === all : parents.length > 0 && parents.every((each) => current.has(each)))
      current.add(id);
  }
  history.remove(history.headers().flatMap(({ id }) => (current.has(id) ? [] : id)));
}
