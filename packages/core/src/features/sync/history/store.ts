import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { CprError } from "../../../base/errors.ts";
import { writeAllFlushed } from "../../../base/files/bulk.ts";
import { makeFolder, modeAt, writeInPlace } from "../../../base/files/privacy.ts";
import { ifPresent } from "../../../base/files/read.ts";
import { writeAtomic } from "../../../base/files/write.ts";
import { decodeCommit, type Encoded, isNamedBy } from "../../../model/commits/codec.ts";
import type { Commit } from "../../../model/commits/commit.ts";
import { sealed, unsealed } from "../../../model/commits/hash.ts";

/** The local history is damaged. It is only a copy, so sync drops it and starts from the remote again. */
export class DamagedHistory extends CprError {
  constructor() {
    super("The local sync history is damaged. Run `cpr sync` to rebuild it from the remote.");
  }
}

/** A commit with each patch emptied. */
export interface Header extends Commit {
  id: string;
  /** Compressed, in bytes. */
  size: number;
}

function headerOf({ id, bytes, commit }: Encoded): Header {
  const changes = commit.changes.map((change) => (change.patch ? { ...change, patch: [] } : change));
  return { ...commit, id, size: bytes.length, changes };
}

const indexLine = (header: Header): string => `${sealed(header)}\n`;

/** The commits that one folder holds: a file for each, and an index of their headers that can be rebuilt. */
export class CommitStore {
  readonly headers = new Map<string, Header>();
  private readonly loaded = new Map<string, Encoded>();
  private waiting: Encoded[] | undefined;
  private readonly objects: string;
  private readonly index: string;

  constructor(
    dir: string,
    /** Changes stay in memory. */
    private readonly readOnly: boolean,
  ) {
    this.objects = join(dir, "commits");
    this.index = join(dir, "index");
    this.load();
  }

  add(encoded: Encoded): Header {
    const header = headerOf(encoded);
    if (this.waiting) this.waiting.push(encoded);
    else if (!this.readOnly) {
      writeAtomic(join(this.objects, encoded.id), encoded.bytes);
      writeInPlace(this.index, indexLine(header), "a");
    }
    this.loaded.set(encoded.id, encoded);
    this.headers.set(encoded.id, header);
    return header;
  }

  /** Waits for the disk once for all that `work` adds, and not for each. `work` removes nothing. */
  async batch(work: () => Promise<void>): Promise<void> {
    if (this.readOnly) return work();
    const added: Encoded[] = [];
    this.waiting = added;
    try {
      await work();
    } finally {
      this.waiting = undefined;
      await this.write(added);
    }
  }

  remove(ids: string[]): void {
    for (const id of ids) {
      this.headers.delete(id);
      if (!this.readOnly) rmSync(join(this.objects, id), { force: true });
    }
    this.rewriteIndex();
  }

  bytes(id: string): Uint8Array {
    const bytes = this.loaded.get(id)?.bytes ?? ifPresent(() => readFileSync(join(this.objects, id)));
    if (!bytes || !isNamedBy(id, bytes)) throw new DamagedHistory();
    return bytes;
  }

  read(id: string): Commit {
    const encoded = this.loaded.get(id) ?? decodeCommit(id, this.bytes(id));
    if (!encoded) throw new DamagedHistory();
    this.loaded.set(id, encoded);
    return encoded.commit;
  }

  /** A file that is cut short has no line in the index yet, so `load` checks it and drops it. */
  private async write(commits: Encoded[]): Promise<void> {
    if (commits.length === 0) return;
    makeFolder(this.objects);
    const mode = modeAt(this.objects, undefined);
    await writeAllFlushed(
      this.objects,
      commits.map(({ id, bytes }) => ({ path: join(this.objects, id), data: bytes, mode })),
    );
    writeInPlace(
      this.index,
      commits
        .flatMap(({ id }) => this.headers.get(id) ?? [])
        .map(indexLine)
        .join(""),
      "a",
    );
  }

  private load(): void {
    const present = new Set(ifPresent(() => readdirSync(this.objects)));
    const lines = (ifPresent(() => readFileSync(this.index, "utf8")) ?? "").split("\n");
    for (const line of lines) {
      const header = unsealed(line) as Header | undefined;
      if (header && present.has(header.id)) this.headers.set(header.id, header);
    }
    if (this.headers.size === present.size && this.headers.size === lines.length - 1) return;
    const unreadable: string[] = [];
    for (const id of present) {
      if (this.headers.has(id)) continue;
      const bytes = ifPresent(() => readFileSync(join(this.objects, id)));
      const encoded = bytes && decodeCommit(id, bytes);
      if (encoded) this.headers.set(id, headerOf(encoded));
      else unreadable.push(id);
    }
    this.remove(unreadable);
  }

  private rewriteIndex(): void {
    if (!this.readOnly) writeAtomic(this.index, [...this.headers.values()].map(indexLine).join(""), { flush: false });
  }
}
