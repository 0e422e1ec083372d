import { MAX_FILE_BYTES } from "../../../base/files/read.ts";
import { breathe } from "../../../base/parallel.ts";
import type { Purge, Tree } from "../../../model/commits/commit.ts";
import { scrub, scrubPath } from "../../../model/commits/purge.ts";
import type { SchemaRegistry } from "../../../model/documents/registry.ts";
import { withoutSettledMarks } from "../../../model/merge/conflicts.ts";
import { mergeFile } from "../../../model/merge/file.ts";
import { absentFrom } from "../../../model/merge/retired.ts";
import { LEFTOVER_ADVICE } from "../../../workspace/memory/leftovers.ts";
import { writtenVersions } from "../../../workspace/memory/unsynced.ts";
import type { Contents } from "../history/contents.ts";
import type { Retired } from "../history/history.ts";
import { retiredOnlyBy } from "../history/merger.ts";
import type { Held } from "../report.ts";
import type { Scan } from "./folder.ts";
import { bigDropIn, type FindSecrets, filledLines, secretIn } from "./holds.ts";
import type { Base } from "./state.ts";

export interface SnapshotInput {
  scan: Scan;
  bases: ReadonlyMap<string, Base>;
  /** The files of the newest commits, which the edits are merged into. */
  tree: Tree;
  /** What those commits' history retired. */
  retired: Retired;
  /** What had been retired when this file was last brought up to date. */
  retiredBefore(path: string): Retired;
  purges: Purge[];
  isConfirmed(path: string): boolean;
}

export interface Snapshot {
  tree: Map<string, string>;
  /** These stay out of history, and keep their bases. */
  held: Held[];
  /** By path: versions that came and went since the last sync. A copy of the folder may have them. */
  fleeting: Map<string, string[]>;
}

/** Merges the edits made in a folder into the newest files. Each file goes by its own base. */
export class Snapshotter {
  constructor(
    private readonly contents: Contents,
    private readonly schemas: SchemaRegistry,
    private readonly findSecrets: FindSecrets,
  ) {}

  async take(input: SnapshotInput): Promise<Snapshot> {
    const { contents } = this;
    const { scan, bases, purges } = input;
    const tree = new Map(input.tree);
    const held = [...scan.unreadable];
    const created = new Set(scan.created);
    const written = writtenVersions(scan.created);
    const fleeting = new Map<string, string[]>();
    for (const [path, { hash, text: changed }] of scan.files) {
      if (scan.leftovers?.has(path)) {
        held.push({ path, kind: "leftover", reason: LEFTOVER_ADVICE });
        // It stays in this folder, and in earlier versions.
        if (bases.has(path)) tree.delete(path);
        continue;
      }
      const name = scrubPath(path, purges);
      const text = changed ?? (written.has(path) ? contents.find(hash) : undefined);
      if (text === undefined || (hash === tree.get(path) && !written.has(path))) continue;
      contents.put(text);
      if (name === undefined) continue;
      const schema = this.schemas.forPath(path);
      const baseHash = created.has(path) || name !== path ? undefined : bases.get(path)?.hash;
      const base = baseHash && contents.find(baseHash);
      const newest = contents.get(tree.get(name));
      const retired = retiredOnlyBy(input.retired, input.retiredBefore(path), path);
      const dropped = new Set(absentFrom(schema, text, written.get(path)));
      const result = mergeFile(schema, base, { text, retired: dropped }, { text: newest, retired });
      const merged = result && withoutSettledMarks(schema, scrub(result, purges));

      const synced = [base ?? "", newest ?? ""];
      const mayDrop = base === undefined || schema.name === "scratchpad" || input.isConfirmed(path);
      const hold =
        (await secretIn(path, scrub(text, purges), synced, this.findSecrets)) ??
        (mayDrop ? undefined : bigDropIn(path, base, text, () => this.linesGained(input, path))) ??
        tooLarge(path, merged);
      if (hold) held.push(hold);
      else if (merged !== undefined) {
        tree.set(name, contents.put(merged));
        const gone = absentFrom(schema, merged, written.get(path));
        if (gone.length > 0) fleeting.set(name, gone);
      }
      await breathe();
    }
    return { tree, held, fleeting };
  }

  private linesGained({ scan }: SnapshotInput, except: string): Set<string> {
    return new Set([...scan.files].flatMap(([path, { text }]) => (path === except ? [] : filledLines(text ?? ""))));
  }
}

function tooLarge(path: string, text: string | undefined): Held | undefined {
  if (Buffer.byteLength(text ?? "") <= MAX_FILE_BYTES) return undefined;
  const reason = `With the changes from elsewhere it would pass the limit of ${MAX_FILE_BYTES / 2 ** 20} MB. Split it.`;
  return { path, kind: "unreadable", reason };
}
