import type { Purge, Tree } from "../../../model/commits/commit.ts";
import { scrub, scrubPath } from "../../../model/commits/purge.ts";
import type { Space } from "../../../model/spaces.ts";
import type { Contents } from "../history/contents.ts";
import type { Held } from "../report.ts";
import type { Scan, Update } from "./folder.ts";
import { isSyncable } from "./paths.ts";
import type { Base } from "./state.ts";

export interface UpdatePlan {
  /** Each file's base before the updates. */
  bases: Map<string, Base>;
  updates: Update[];
  /** Files that had gone missing. Only `cpr rm` deletes one. */
  restored: string[];
  /** Paths in history that this folder will not write. */
  refused: string[];
}

export interface UpdateInput {
  space: Space;
  scan: Scan;
  bases: ReadonlyMap<string, Base>;
  held: Held[];
  tree: Tree;
  purges: Purge[];
}

/** A file that is held back takes no changes, but it does lose what was purged. So does its base. */
function purgeOf(path: string, { scan, bases, purges }: UpdateInput, contents: Contents): Update[] {
  const file = scan.files.get(path);
  if (file?.text === undefined || purges.length === 0) return [];
  const baseHash = bases.get(path)?.hash;
  const base = baseHash && contents.find(baseHash);
  const text = scrub(file.text, purges);
  const newBase = base === undefined ? undefined : contents.put(scrub(base, purges));
  if (scrubPath(path, purges) === undefined) return [{ path, expected: file.hash, text: undefined, base: undefined }];
  return text === file.text && newBase === baseHash ? [] : [{ path, expected: file.hash, text, base: newBase }];
}

/** What has to change in a folder for it to hold `tree`. */
export function planUpdates(input: UpdateInput, contents: Contents): UpdatePlan {
  const { space, scan, tree } = input;
  const held = new Set(input.held.map(({ path }) => path));
  const plan: UpdatePlan = { bases: new Map(), updates: [], restored: [], refused: [] };
  for (const path of new Set([...scan.files.keys(), ...tree.keys(), ...held])) {
    const [file, base, hash] = [scan.files.get(path), input.bases.get(path), tree.get(path)];
    if (held.has(path)) {
      if (base) plan.bases.set(path, { hash: base.hash });
      plan.updates.push(...purgeOf(path, input, contents));
      continue;
    }
    if (file) plan.bases.set(path, { hash: file.hash, stat: file.stat });
    if (file?.hash === hash) continue;
    if (!file && !isSyncable({ space, path })) plan.refused.push(path);
    else {
      if (!file && base) plan.restored.push(path);
      plan.updates.push({ path, expected: file?.hash, text: contents.get(hash), base: hash });
    }
  }
  // Deletions first: a file may be making way for a folder, or for its own name in another case.
  plan.updates.sort((a, b) => Number(a.text !== undefined) - Number(b.text !== undefined));
  return plan;
}
