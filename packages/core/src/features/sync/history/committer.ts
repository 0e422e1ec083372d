import { randomBytes } from "node:crypto";
import { breathe } from "../../../base/parallel.ts";
import { type Clock, timestamp } from "../../../base/time.ts";
import { encodeCommit } from "../../../model/commits/codec.ts";
import {
  type Change,
  type Commit,
  type CutCredits,
  type Edge,
  generationOf,
  oldestFirst,
  type Purge,
  type Tree,
} from "../../../model/commits/commit.ts";
import { pathHash } from "../../../model/commits/hash.ts";
import { makePatch } from "../../../model/commits/patch.ts";
import { scrub, scrubPath } from "../../../model/commits/purge.ts";
import type { SchemaRegistry } from "../../../model/documents/registry.ts";
import { retiredBy } from "../../../model/merge/retired.ts";
import type { Identity } from "../../../workspace/config/identity.ts";
import type { Contents } from "./contents.ts";
import type { History } from "./history.ts";
import { changedPaths } from "./merger.ts";

const COMMITS_BETWEEN_CUTS = 1000;
/** Compressed. A larger cut might pass the limit of a commit, and a periodic one is only there for speed. */
const MAX_PERIODIC_CUT = 40 * 2 ** 20;

/** Adds commits to the local history. Each method returns the new commit's id. */
export class Committer {
  constructor(
    private readonly history: History,
    private readonly contents: Contents,
    private readonly schemas: SchemaRegistry,
    private readonly identity: Identity,
    private readonly clock: Clock,
  ) {}

  /** `fleeting` has, by path, versions to retire that no commit held. */
  async commit(
    kind: "edit" | "merge",
    parents: string[],
    tree: Tree,
    fleeting: ReadonlyMap<string, string[]> = new Map(),
  ): Promise<string> {
    const { contents, history } = this;
    const [first = new Map<string, string>(), ...others] = parents.map((id) => history.treeOf(id));
    const changes: Change[] = [];
    const retired: Commit["retired"] = [...fleeting].map(([path, versions]) => [pathHash(path), versions]);
    for (const path of changedPaths(first, tree)) {
      const [from, hash] = [first.get(path), tree.get(path)];
      const taken = others.some((other) => other.get(path) === hash);
      if (!hash || taken) changes.push({ path, hash: hash ?? null });
      else changes.push({ path, hash, from, patch: makePatch(contents.get(from) ?? "", contents.get(hash)) });
      // What a parent took over from another was retired where it was edited.
      const replaced = taken ? [] : new Set([first, ...others].map((parent) => parent.get(path)));
      const versions = new Set([...replaced].flatMap((old) => this.retired(path, old, hash)));
      if (versions.size > 0) retired.push([pathHash(path), [...versions]]);
      await breathe();
    }
    return this.add({ kind, parents, changes, retired });
  }

  /** A cut of the files at `parents`, which all hold the same. Of the commits behind it, only `kept` may be uploaded. */
  async cut(parents: string[], purges: Purge[], kept: ReadonlySet<string>, credits?: CutCredits): Promise<string> {
    const { contents, history } = this;
    const retired = history.retiredBy(parents);
    const texts = new Map<string, string>();
    for (const [path, hash] of history.treeOf(parents[0])) {
      const name = scrubPath(path, purges);
      const text = scrub(contents.get(hash), purges);
      if (name) texts.set(name, (texts.get(name) ?? "") + text);
      const versions = this.retired(path, hash, name === path ? contents.put(text) : undefined);
      if (versions.length > 0)
        retired.set(pathHash(path), new Set([...(retired.get(pathHash(path)) ?? []), ...versions]));
      await breathe();
    }
    const gone = history.goneBehind(parents);
    const edges = [...history.ancestors(parents)].sort(oldestFirst).map((id): Edge => [id, history.parentsOf(id)]);
    const stays = ([id]: Edge): boolean => kept.has(id) && !gone.has(id);
    return this.add({
      kind: "cut",
      parents,
      changes: [...texts].map(([path, text]) => ({ path, hash: contents.put(text), patch: [text] })),
      retired: [...retired].map(([path, versions]) => [path, [...versions]]),
      cut: { behind: edges.filter(stays), gone: edges.filter((edge) => !stays(edge)), purges, credits },
    });
  }

  /** A cut waits until the commits since the last outweigh it, so that its cost for each edit stays constant. */
  isCutDue(heads: string[]): boolean {
    const since = generationOf(this.history.cutsOf(heads).at(-1)?.id ?? "0");
    const recent = [...this.history.closure(heads)].filter((id) => generationOf(id) >= since);
    if (recent.length < COMMITS_BETWEEN_CUTS) return false;
    const sizes = this.history.headers(recent).map(({ size }) => size);
    const total = sizes.reduce((sum, size) => sum + size);
    return total < MAX_PERIODIC_CUT && total >= 2 * sizes.reduce((largest, size) => Math.max(largest, size));
  }

  private retired(path: string, before: string | undefined, after: string | undefined): string[] {
    if (before === undefined || before === after) return [];
    return retiredBy(this.schemas.forPath(path), this.contents.get(before), this.contents.get(after));
  }

  private add(content: Omit<Commit, "nonce" | "author" | "machine" | "time">): string {
    const { author, machine } = this.identity;
    const nonce = randomBytes(12).toString("base64url");
    // A first pull takes L1 and L2 from the opening of a large commit.
    const isBriefed = ({ path }: Change): boolean => this.schemas.isBriefed(path);
    const changes = [...content.changes.filter(isBriefed), ...content.changes.filter((each) => !isBriefed(each))];
    const encoded = encodeCommit({ nonce, author, machine, time: timestamp(this.clock()), ...content, changes });
    this.history.add(encoded);
    return encoded.id;
  }
}
