import { join } from "node:path";
import { checksum } from "../../base/checksum.ts";
import { type Cache, cached } from "../../base/files/cache.ts";
import { fingerprint } from "../../base/files/read.ts";
import { splitLines } from "../../model/documents/lines.ts";
import { type Block, type Outline, outlineOf } from "../../model/documents/outline.ts";
import { shownText } from "../../model/documents/shown.ts";

/** A session on another branch, or one that was compacted, reads other logs than the last did. */
const OTHER_LOGS = 50;

/** Of a text in which redaction found nothing. One with a secret is never noted, and so is redacted each time. */
interface Reading {
  outline?: { opener: string; blocks: Block[]; literal: number[] };
}

/**
 * What the last brief learnt of the files that it read, so that the next neither redacts nor parses one that is
 * unchanged. The text itself always comes from the file.
 */
export class Readings {
  private readonly cache: Cache<[string, Reading][]>;
  private readonly known: Map<string, Reading>;
  private readonly used = new Map<string, Reading>();
  private learnt = false;

  constructor(stateDir: string) {
    // Another build may find more secrets, whatever its version number.
    this.cache = cached(join(stateDir, "cache", "readings.json"), [fingerprint(import.meta.filename)]);
    this.known = new Map(this.cache.value);
  }

  /** `stored` is all or part of the file at `path`. */
  async shown(path: string, stored: string): Promise<string> {
    return (await this.read(path, stored)).text;
  }

  async outlined(path: string, stored: string, opener?: RegExp): Promise<{ text: string; outline: Outline }> {
    const { text, reading } = await this.read(path, stored);
    if (reading.outline?.opener === String(opener)) {
      const { blocks, literal } = reading.outline;
      return { text, outline: { lines: splitLines(text), blocks, literal: new Set(literal) } };
    }
    const outline = outlineOf(text, opener);
    reading.outline = { opener: String(opener), blocks: outline.blocks, literal: [...outline.literal] };
    this.learnt ||= text === stored;
    return { text, outline };
  }

  /** An outline that this use did not read goes at once, since it may hold a heading that was deleted. */
  save(): void {
    const unused = [...this.known].filter(([key]) => !this.used.has(key));
    const logs = unused.filter(([, { outline }]) => !outline);
    if (this.learnt || logs.length < unused.length) this.cache.save([...this.used, ...logs.slice(0, OTHER_LOGS)]);
  }

  private async read(path: string, stored: string): Promise<{ text: string; reading: Reading }> {
    // The checksum tells an edit in the same tick of the clock, or one made since `stored` was read.
    const key = `${fingerprint(path)} ${stored.length} ${checksum(stored)}`;
    const known = this.used.get(key) ?? this.known.get(key);
    const text = known ? stored : await shownText(stored);
    const reading = known ?? {};
    if (text === stored) {
      this.used.set(key, reading);
      this.learnt ||= !known;
    }
    return { text, reading };
  }
}
