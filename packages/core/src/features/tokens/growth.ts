import { CprError } from "../../base/errors.ts";
import { pathFrom, realPath } from "../../base/files/paths.ts";
import { git } from "../../base/places/git.ts";
import type { Source } from "../../model/tokens/report.ts";
import type { Tokenizer } from "../../model/tokens/tokenizer.ts";

export interface Growth {
  base: string;
  /** Those that git tracks. `before` is null for one that is new since the base. */
  files: { path: string; before: number | null; after: number }[];
}

function renamesSince(root: string, commit: string): Map<string, string> {
  const listing = git(root, [
    "diff",
    "--name-status",
    "--find-renames",
    "--diff-filter=R",
    "--relative",
    "-z",
    commit,
    "--",
  ]);
  return new Map(
    [...(listing ?? "").matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0/g)].map(([, was = "", now = ""]) => [now, was]),
  );
}

/** Each tracked file's tokens at the git revision `base`, and in the working folder. */
export function growthSince(root: string, base: string, sources: Source[], tokenizer: Tokenizer): Growth {
  const tracked = git(root, ["ls-files", "-z", "--", ":/"])?.split("\0");
  if (!tracked) throw new CprError(`--base needs git and a git repository, and ${root} is not in one.`);
  const commit = git(root, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${base}^{commit}`])?.trim();
  if (!commit) throw new CprError(`--base: git knows no commit "${base}". In a shallow clone, fetch it first.`);

  const renames = renamesSince(root, commit);
  // A checkout may have other line endings than the repository.
  const count = (text: string): number => tokenizer.count(text.replaceAll("\r\n", "\n"));
  const files = sources.flatMap(({ path, absolute, text }) => {
    const name = pathFrom(root, realPath(absolute));
    if (!tracked.includes(name)) return [];
    const old = git(root, ["cat-file", "blob", `${commit}:./${renames.get(name) ?? name}`]);
    return { path, before: old === undefined ? null : count(old), after: count(text) };
  });
  return { base, files };
}
