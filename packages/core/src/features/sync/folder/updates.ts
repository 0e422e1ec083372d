import type { Purge, Tree } from "../../../model/commits/commit.ts";
import { scrub, scrubPath } from "../../../model/commits/purge.ts";
import type { SchemaRegistry } from "../../../model/documents/registry.ts";
import type { Space } from "../../../model/spaces.ts";
import type { Contents } from "../history/contents.ts";
import type { Held } from "../report.ts";
import type { Scan } from "./folder.ts";
import type { Update } from "./journal.ts";
import { isSyncable } from "./paths.ts";
import type { Base } from "./state.ts";

/** With no more L3 files than this to write, the others gain nothing by going ahead. */
const FEW = 100;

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
  return text === file.text && newBase === baseHash
    ? []
    : [{ path, expected: file.hash, text, base: newBase, isEdited: true }];
}

/** What has to change in a folder for it to hold `tree`. */
export function planUpdates(input: UpdateInput, contents: Contents): UpdatePlan {
  const { space, scan, tree } = input;
  const held = new Set(input.held.map(({ path }) => path));
  const plan: UpdatePlan = { bases: new Map(), updates: [], restored: [], refused: [] };
  const update = (path: string, expected: string | undefined, hash: string | undefined): void => {
    if (expected !== hash) plan.updates.push({ path, expected, text: contents.get(hash), base: hash });
  };
  for (const path of held) {
    const base = input.bases.get(path);
    if (base) plan.bases.set(path, { hash: base.hash });
    plan.updates.push(...purgeOf(path, input, contents));
  }
  for (const [path, file] of scan.files) {
    if (held.has(path)) continue;
    plan.bases.set(path, file.text === undefined ? file : { hash: file.hash, stat: file.stat });
    update(path, file.hash, tree.get(path));
  }
  for (const [path, hash] of tree) {
    if (scan.files.has(path) || held.has(path)) continue;
    if (!isSyncable({ space, path })) plan.refused.push(path);
    else {
      if (input.bases.has(path)) plan.restored.push(path);
      update(path, undefined, hash);
    }
  }
  // Deletions first: a file may be making way for a folder, or for its own name in another case.
  plan.updates.sort((a, b) => Number(a.text !== undefined) - Number(b.text !== undefined));
  return plan;
}

/** L1 and L2 make the brief, so they do not wait for the rest to reach the disk. Deletions stay in front. */
export function inBatches(updates: Update[], schemas: SchemaRegistry): Update[][] {
  const [first, later]: [Update[], Update[]] = [[], []];
  for (const each of updates) (each.text === undefined || schemas.isBriefed(each.path) ? first : later).push(each);
  return first.length > 0 && later.length > FEW ? [first, later] : [[...first, ...later]];
}
