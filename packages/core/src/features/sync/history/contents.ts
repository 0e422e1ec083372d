import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ifPresent, MAX_FILE_BYTES } from "../../../base/files/read.ts";
import { writeAtomic } from "../../../base/files/write.ts";
import { hashOf } from "../../../model/commits/hash.ts";
import { applyPatch, linesIn } from "../../../model/commits/patch.ts";
import type { History } from "./history.ts";
import { DamagedHistory } from "./store.ts";

interface Source {
  commit: string;
  path: string;
  change: number;
  from: string | undefined;
}

/** Whether a file with this text would read back the same. */
export function isStorable(text: string | undefined): text is string {
  return text?.isWellFormed() === true && !text.includes("\0");
}

/** The text of any version of a file, by its hash: from a saved copy, or else by applying patches. */
export class Contents {
  private readonly texts = new Map<string, string>();
  private readonly dir: string;
  private readonly saved: Set<string>;
  private sources = { revision: -1, byHash: new Map<string, Source>() };

  constructor(
    private readonly history: History,
    dir: string,
    /** The text of the file at `path`, if it is thought to be this version. That spares unpacking a large commit. */
    private readonly inFolder: (path: string, hash: string) => string | undefined = () => undefined,
  ) {
    this.dir = join(dir, "bases");
    this.saved = new Set(ifPresent(() => readdirSync(this.dir)));
  }

  /** Makes a text known for as long as this object lives. */
  put(text: string): string {
    const hash = hashOf(text);
    this.texts.set(hash, text);
    return hash;
  }

  /** Undefined if nothing held gives a text with this hash. */
  find(hash: string): string | undefined {
    const chain: Source[] = [];
    let start = this.atHand(hash);
    if (start !== undefined) return start;
    for (let at: string | undefined = hash; start === undefined; start = at ? this.atHand(at) : "") {
      const source: Source | undefined = at ? this.sourceOf(at) : undefined;
      if (!source) return undefined;
      chain.push(source);
      at = source.from;
    }
    let lines: string[] | undefined = linesIn(start);
    for (const { commit, change } of chain.reverse()) {
      lines &&= applyPatch(lines, this.history.read(commit).changes[change]?.patch ?? [], MAX_FILE_BYTES);
    }
    const text = lines?.join("");
    return text !== undefined && this.put(text) === hash ? text : undefined;
  }

  get(hash: string): string;
  get(hash: string | undefined): string | undefined;
  get(hash: string | undefined): string | undefined {
    if (hash === undefined) return undefined;
    const text = this.find(hash);
    if (text === undefined) throw new DamagedHistory();
    return text;
  }

  /** Keeps a copy, which outlives the history that it came from and saves applying patches. */
  save(hash: string): void {
    const text = this.saved.has(hash) ? undefined : this.find(hash);
    if (text === undefined) return;
    writeAtomic(join(this.dir, hash), text);
    this.saved.add(hash);
  }

  dropSavedExcept(kept: Iterable<{ hash: string }>): void {
    const unused = new Set(this.saved);
    for (const { hash } of kept) unused.delete(hash);
    for (const name of unused) {
      rmSync(join(this.dir, name));
      this.saved.delete(name);
    }
  }

  private atHand(hash: string): string | undefined {
    if (this.texts.has(hash)) return this.texts.get(hash);
    const checked = (text: string | undefined): string | undefined =>
      text !== undefined && this.put(text) === hash ? text : undefined;
    if (this.saved.has(hash)) return checked(ifPresent(() => readFileSync(join(this.dir, hash), "utf8")));
    const source = this.sourceOf(hash);
    return source && checked(this.inFolder(source.path, hash));
  }

  private sourceOf(hash: string): Source | undefined {
    if (this.sources.revision !== this.history.revision) {
      const byHash = new Map<string, Source>();
      for (const { id, changes } of this.history.headers()) {
        for (const [change, { path, hash: result, from, patch }] of changes.entries()) {
          // A patch counts only once its starting text has a source, so that no chain runs in a circle.
          const usable = result && patch && (from === undefined || (byHash.has(from) && !byHash.has(result)));
          if (usable) byHash.set(result, { commit: id, path, change, from });
        }
      }
      this.sources = { revision: this.history.revision, byHash };
    }
    return this.sources.byHash.get(hash);
  }
}
