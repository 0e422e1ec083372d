import { breathe } from "../../../base/parallel.ts";
import type { Tree } from "../../../model/commits/commit.ts";
import { pathHash } from "../../../model/commits/hash.ts";
import type { SchemaRegistry } from "../../../model/documents/registry.ts";
import { type FileVersion, mergeFile } from "../../../model/merge/file.ts";
import type { Contents } from "./contents.ts";
import type { History, Retired } from "./history.ts";

export function changedPaths(a: Tree, b: Tree): string[] {
  if (a === b) return [];
  const paths: string[] = [];
  let shared = 0;
  for (const [path, hash] of a) {
    const other = b.get(path);
    if (other !== undefined) shared++;
    if (other !== hash) paths.push(path);
  }
  if (shared < b.size) for (const path of b.keys()) if (!a.has(path)) paths.push(path);
  return paths.sort();
}

/** What one side's history retired in this file, and the other's did not. */
export function retiredOnlyBy(side: Retired, other: Retired, path: string): Set<string> {
  const key = pathHash(path);
  const known = other.get(key);
  return new Set([...(side.get(key) ?? [])].filter((version) => !known?.has(version)));
}

/** Works out the files that several commits come to together. */
export class Merger {
  private readonly merged = new Map<string, Tree>();

  constructor(
    private readonly history: History,
    private readonly contents: Contents,
    private readonly schemas: SchemaRegistry,
    /** Tries to get commits that lie behind a cut. */
    private readonly fetch: (ids: string[]) => Promise<void>,
  ) {}

  /** `tips` are oldest first, and none descends from another. */
  async treeOf(all: string[]): Promise<Tree> {
    const tips = this.withNews(all);
    const last = tips.at(-1);
    if (!last || tips.length === 1) return this.history.treeOf(last);
    const tree = this.merged.get(tips.join()) ?? (await this.merge(tips.slice(0, -1), last));
    this.merged.set(tips.join(), tree);
    return tree;
  }

  /**
   * Leaves out each tip that only merges edits which another has too. Folders that hold different parts of history can
   * merge the same edits differently, and merging their merges might go on for ever.
   */
  private withNews(tips: string[]): string[] {
    if (tips.length < 2) return tips;
    const { history } = this;
    const kept = new Map(tips.map((id) => [id, history.ancestors([id])]));
    for (const id of tips.toReversed()) {
      const edits = history.latestEdits(id);
      const hasAll = ([other, ancestors]: [string, Set<string>]): boolean =>
        other !== id && edits.every((edit) => ancestors.has(edit));
      if ([...kept].some(hasAll)) kept.delete(id);
    }
    return [...kept.keys()];
  }

  private async merge(others: string[], tip: string): Promise<Tree> {
    const { history, contents } = this;
    const [left, right] = [await this.treeOf(others), history.treeOf(tip)];
    const paths = changedPaths(left, right);
    if (paths.length === 0) return left;

    const bases = await this.basesOf(others, tip);
    const base = await this.treeOf(bases);
    const [leftRetired, rightRetired] = [history.retiredBy(others), history.retiredBy([tip])];
    const tree = new Map(left);
    for (const path of paths) {
      const side = (files: Tree, own: Retired, other: Retired): FileVersion => ({
        text: contents.get(files.get(path)),
        retired: retiredOnlyBy(own, other, path),
        everRetired: bases.length > 1 ? (own.get(pathHash(path)) ?? new Set()) : undefined,
      });
      const old = base.get(path);
      const text = mergeFile(
        this.schemas.forPath(path),
        old && contents.find(old),
        side(left, leftRetired, rightRetired),
        side(right, rightRetired, leftRetired),
      );
      if (text === undefined) tree.delete(path);
      else tree.set(path, contents.put(text));
      await breathe();
    }
    return tree;
  }

  /**
   * The nearest common ancestors that can be had, to be merged into one base. Where a purge took them, the merge
   * goes by what each side retired.
   */
  private async basesOf(others: string[], tip: string): Promise<string[]> {
    const { history } = this;
    const theirs = history.ancestors(others);
    const nearest = history.tips([...history.ancestors([tip])].filter((id) => theirs.has(id)));
    const gone = history.goneBehind([...others, tip]);
    await this.fetch(nearest.filter((id) => !gone.has(id)));
    return nearest.filter((id) => history.missingFor(id).length === 0);
  }
}
