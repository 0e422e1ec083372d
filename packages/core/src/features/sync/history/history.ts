import type { Encoded } from "../../../model/commits/codec.ts";
import { type Commit, oldestFirst, type Purge, type Tree } from "../../../model/commits/commit.ts";
import { type CommitStore, DamagedHistory, type Header } from "./store.ts";

/** By the hash of a path: the hashes of versions of entries that were replaced or deleted. */
export type Retired = Map<string, Set<string>>;

function reach(from: Iterable<string>, next: (id: string) => string[]): Set<string> {
  const reached = new Set(from);
  for (const id of reached) for (const parent of next(id)) reached.add(parent);
  return reached;
}

/** The graph of commits. It also knows the ids and parents of those behind a cut, which it may not hold. */
export class History {
  /** Rises whenever the commits held change. */
  revision = 0;
  private readonly edges = new Map<string, string[]>();
  private readonly trees = new Map<string, Tree>();

  constructor(private readonly store: CommitStore) {
    for (const header of store.headers.values()) this.link(header);
  }

  has(id: string): boolean {
    return this.store.headers.has(id);
  }

  /** Of those among `ids` that are held, oldest first. */
  headers(ids: Iterable<string> = this.store.headers.keys()): Header[] {
    return [...ids].sort(oldestFirst).flatMap((id) => this.store.headers.get(id) ?? []);
  }

  bytes(id: string): Uint8Array {
    return this.store.bytes(id);
  }

  read(id: string): Commit {
    return this.store.read(id);
  }

  add(encoded: Encoded): void {
    this.link(this.store.add(encoded));
    this.revision++;
  }

  /** What `work` adds is on the disk only once this resolves. */
  batch(work: () => Promise<void>): Promise<void> {
    return this.store.batch(work);
  }

  remove(ids: string[]): void {
    if (ids.length === 0) return;
    this.store.remove(ids);
    this.revision++;
  }

  parentsOf(id: string): string[] {
    return this.edges.get(id) ?? [];
  }

  /** The parents that a commit needs. A cut needs none. */
  buildsOn(id: string): string[] {
    const header = this.store.headers.get(id);
    return header && !header.cut ? header.parents : [];
  }

  /** These commits and all before them. */
  ancestors(ids: Iterable<string>): Set<string> {
    return reach(ids, (id) => this.parentsOf(id));
  }

  /** These commits and all that they build on. */
  closure(ids: Iterable<string>): Set<string> {
    return reach(ids, (id) => this.buildsOn(id));
  }

  /** The commit itself, or if it is a merge, the nearest ones before it that are not. */
  latestEdits(id: string): string[] {
    const isMerge = (each: string): boolean => this.store.headers.get(each)?.kind === "merge";
    return [...reach([id], (each) => (isMerge(each) ? this.parentsOf(each) : []))].filter((each) => !isMerge(each));
  }

  /** A commit can be used only when this is empty. */
  missingFor(id: string): string[] {
    return [...this.closure([id])].filter((each) => !this.has(each));
  }

  /** Those that none of the others descends from, oldest first. */
  tips(ids: Iterable<string>): string[] {
    const all = [...new Set(ids)];
    const behind = this.ancestors(all.flatMap((id) => this.parentsOf(id)));
    return all.filter((id) => !behind.has(id)).sort(oldestFirst);
  }

  treeOf(id: string | undefined): Tree {
    const chain: Header[] = [];
    let at = id;
    for (; at !== undefined && !this.trees.has(at); at = this.buildsOn(at)[0]) {
      const header = this.store.headers.get(at);
      if (!header) throw new DamagedHistory();
      chain.push(header);
    }
    const known = at === undefined ? undefined : this.trees.get(at);
    if (known && chain.length === 0) return known;
    const tree = new Map(known);
    for (const { path, hash } of chain.reverse().flatMap(({ changes }) => changes)) {
      if (hash) tree.set(path, hash);
      else tree.delete(path);
    }
    if (id) this.trees.set(id, tree);
    return tree;
  }

  retiredBy(heads: string[]): Retired {
    const retired: Retired = new Map();
    for (const id of this.closure(heads)) {
      for (const [path, versions] of this.store.headers.get(id)?.retired ?? []) {
        const known = retired.get(path) ?? new Set();
        for (const version of versions) known.add(version);
        retired.set(path, known);
      }
    }
    return retired;
  }

  /** The latest cuts that these commits build on. */
  cutsOf(heads: string[]): Header[] {
    return this.headers([...this.closure(heads)].filter((id) => this.store.headers.get(id)?.cut));
  }

  purgesOf(heads: string[]): Purge[] {
    const purges = this.cutsOf(heads).flatMap(({ cut }) => cut?.purges ?? []);
    return [...new Map(purges.map((purge) => [purge.id, purge])).values()];
  }

  /** The commits before these that no remote may hold. */
  goneBehind(heads: string[]): Set<string> {
    return new Set(this.cutsOf(heads).flatMap(({ cut }) => cut?.gone.map(([id]) => id) ?? []));
  }

  private link({ id, parents, cut }: Header): void {
    for (const [each, itsParents] of [...(cut?.behind ?? []), ...(cut?.gone ?? [])]) {
      if (!this.edges.has(each)) this.edges.set(each, itsParents);
    }
    this.edges.set(id, parents);
  }
}
