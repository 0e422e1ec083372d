import { join } from "node:path";
import { cached } from "../base/files/cache.ts";
import { fingerprint } from "../base/files/read.ts";
import type { Checkout } from "../base/places/checkout.ts";
import { git } from "../base/places/git.ts";
import type { Project } from "../base/places/project.ts";
import type { Part } from "../features/brief/part.ts";

/** How far back the merge of a deleted branch is looked for. */
const COMMITS = 2000;
/** The branch that a merge names: in the words of git, GitLab, GitHub and Bitbucket, and in the reflog. */
const MERGED =
  /^(?:Merge branch '([^']+)'|Merge remote-tracking branch '[^/']+\/([^']+)'|Merge pull request #\d+ from [^/\s]+\/(\S+)|Merged in (\S+)|merge (\S+): )/;

/** Those of `branches` whose work is part of HEAD. */
function mergedAmong(branches: string[], { root }: Checkout): string[] {
  const lines = (...args: string[]): string[] => git(root, args)?.split("\n").filter(Boolean) ?? [];
  const refs = (which: string): string[] =>
    lines(
      "for-each-ref",
      "--format=%(refname)",
      `${which}=HEAD`,
      ...branches.flatMap((name) => [`refs/heads/${name}`, `refs/remotes/*/${name}`]),
    );
  const log = (...args: string[]): string[] => lines("log", "--no-show-signature", `-${COMMITS}`, ...args, "--");
  const nameOf = (ref: string): string => ref.replace(/^refs\/(?:heads|remotes\/[^/]+)\//, "");
  const ahead = refs("--no-merged").map(nameOf);
  const rest = branches.filter((name) => !ahead.includes(name));
  if (rest.length === 0) return [];
  const subjects = [...log("--merges", "--format=%s", "HEAD"), ...log("-g", "--format=%gs", "HEAD")];
  const named = subjects.flatMap((subject) => MERGED.exec(subject)?.slice(1) ?? []);
  // A branch with no commit of its own is part of HEAD too, though nothing was merged.
  const hasWork = (ref: string): boolean =>
    ref.startsWith("refs/remotes/") || log("-g", "--format=%gs", ref).some((step) => step.startsWith("commit"));
  const behind = rest.every((name) => named.includes(name)) ? [] : refs("--merged");
  return rest.filter((name) => named.includes(name) || behind.some((ref) => nameOf(ref) === name && hasWork(ref)));
}

/** Takes "decided on branch X" off the items whose branch has been merged. Git is asked once for each move of HEAD. */
export function unmarkMerged(parts: Part[], { checkout, stateDir }: Project): void {
  const items = parts.flatMap((part) => part.items.filter(({ branch }) => branch));
  if (!checkout || items.length === 0) return;
  const branches = [...new Set(items.flatMap(({ branch }) => branch ?? []))];
  const moves = ["HEAD", "logs/HEAD", "index"].map((name) => fingerprint(join(checkout.gitDir, name)));
  const cache = cached<string[]>(join(stateDir, "cache", "merged.json"), [branches, moves]);
  const merged = cache.value ?? cache.save(mergedAmong(branches, checkout));
  for (const item of items) if (merged.includes(item.branch ?? "")) item.remark = "";
}
