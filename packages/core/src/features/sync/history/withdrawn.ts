import type { Tree } from "../../../model/commits/commit.ts";
import type { Identity } from "../../../workspace/config/identity.ts";
import { filledLines } from "../folder/holds.ts";
import type { Contents } from "./contents.ts";
import type { History } from "./history.ts";

/** The commits up to `heads` that a team has seen. Another machine's came through the remote, even if that has lost them. */
export function seenByTeam(history: History, heads: string[], theirs: string[], me: Identity): Set<string> {
  const others = history
    .headers(history.ancestors(heads))
    .filter(({ author, machine }) => author !== me.author || machine !== me.machine);
  return history.ancestors([...theirs, ...others.map(({ id }) => id)]);
}

/** Whether unsent commits hold a line, in any file or `only` in one, that the team has not seen and `tree` lacks. */
export function holdsWithdrawnText(
  history: History,
  contents: Contents,
  { heads, seen, tree }: { heads: string[]; seen: ReadonlySet<string>; tree: Tree },
  only?: string,
): boolean {
  const gone = history.goneBehind(heads);
  const unsent = history.headers([...history.ancestors(heads)].filter((id) => !seen.has(id) && !gone.has(id)));
  const bases = [...new Set(unsent.flatMap(({ parents }) => parents))].filter(
    (id) => seen.has(id) && history.missingFor(id).length === 0,
  );
  const known = [tree, ...bases.map((id) => history.treeOf(id))];
  const linesAt = (hash: string | undefined): string[] => filledLines((hash && contents.find(hash)) ?? "");
  return unsent
    .flatMap(({ changes }) => changes)
    .some(({ path, hash }) => {
      if (!hash || path !== (only ?? path) || known.some((each) => each.get(path) === hash)) return false;
      const harmless = new Set(known.flatMap((each) => linesAt(each.get(path))));
      return linesAt(hash).some((line) => !harmless.has(line));
    });
}
