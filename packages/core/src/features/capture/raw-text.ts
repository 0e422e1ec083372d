import { toMinute } from "../../base/time.ts";
import { escapeMarks } from "../../model/documents/stamp.ts";
import { quoted } from "../../model/session-log/markdown.ts";
import type { Speaker } from "./digest/builder.ts";
import { utc } from "./digest/to-log.ts";
import { excerpt } from "./digest/wording.ts";

/** A part is closed at this length, so that adding a turn never rewrites much. */
const PART_LENGTH = 128_000;
const MAX_MESSAGE = 1_000_000;
const HEADING = /^(## Turn (\d+),[^(\r\n]*?)( \(abandoned\))?$/gm;

/** How far a session's conversation has been written. */
export interface RawPosition {
  part: number;
  /** How much capture has put in that part. It alone decides where a part ends, so every machine splits alike. */
  filled: number;
  /** Where capture's text ends in the file, which a person may have edited. Marks of abandoned turns do not count. */
  end: number;
  /** The turn whose heading was written last. */
  turn: number;
}

export const RAW_START: RawPosition = { part: 1, filled: 0, end: 0, turn: -1 };

/** The files of one session's conversation. */
export interface Parts {
  read(part: number): string | undefined;
  write(part: number, text: string): void;
}

/** Adds to a session's conversation text. Doing the same again, as after a killed run, adds nothing. */
export class RawText {
  /** How much is waiting for `flush`. */
  waiting = 0;
  readonly position: RawPosition;
  private written: Pick<RawPosition, "part" | "end">;
  private additions = new Map<number, string>();
  private rewinds: { from: number; to: number }[] = [];

  constructor(
    private readonly sessionId: string,
    position: RawPosition,
  ) {
    this.position = { ...position };
    this.written = position;
  }

  add(speaker: Speaker, text: string, turn: number, time: number): void {
    const { position } = this;
    if (position.filled >= PART_LENGTH) Object.assign(position, { ...RAW_START, part: position.part + 1 });
    const title =
      position.filled === 0 ? `# Conversation, part ${position.part}\n\n- **Session:** ${this.sessionId}\n` : "";
    const heading = turn === position.turn ? "" : `\n## Turn ${turn}, ${toMinute(utc(time))}\n`;
    // As a quotation, a heading or an open fence in a message cannot reach beyond it.
    const block = `${title}${heading}\n**${speaker}:**\n${quoted(escapeMarks(excerpt(text, MAX_MESSAGE)))}\n`;
    this.additions.set(position.part, (this.additions.get(position.part) ?? "") + block);
    position.filled += block.length;
    position.turn = turn;
    this.waiting += block.length;
  }

  abandon(from: number, to: number): void {
    this.rewinds.push({ from, to });
  }

  flush(parts: Parts): void {
    const earliest = this.rewinds.reduce((least, { from }) => Math.min(least, from), Number.POSITIVE_INFINITY);
    let firstTurn = Number.POSITIVE_INFINITY;
    for (let part = this.position.part; part >= 1; part--) {
      if (part < this.written.part && (this.rewinds.length === 0 || firstTurn < earliest)) break;
      firstTurn = this.update(parts, part);
    }
    this.written = { ...this.position };
    this.additions.clear();
    this.rewinds = [];
    this.waiting = 0;
  }

  /** Returns the first turn in the part. */
  private update(parts: Parts, part: number): number {
    const before = parts.read(part);
    const marked = new Set<number>();
    let text = (before ?? "").replace(HEADING, (_, heading, turn, mark) => {
      if (mark) marked.add(Number(turn));
      return heading;
    });
    const addition = this.additions.get(part);
    if (addition) {
      const from = part === this.written.part ? this.written.end : 0;
      const there = text.slice(from);
      const ahead = there.startsWith(addition);
      // Read afresh, a session whose client deletes what was taken back has other turns under the same numbers.
      if (from === 0 && !ahead && !addition.startsWith(there)) marked.clear();
      if (!ahead) text = (from === 0 || addition.startsWith(there) ? text.slice(0, from) : text) + addition;
      if (part === this.position.part) this.position.end = ahead ? from + addition.length : text.length;
    }
    let firstTurn = Number.POSITIVE_INFINITY;
    const after = text.replace(HEADING, (heading, _, digits) => {
      const turn = Number(digits);
      firstTurn = Math.min(firstTurn, turn);
      const abandoned = marked.has(turn) || this.rewinds.some(({ from, to }) => turn >= from && turn <= to);
      return abandoned ? `${heading} (abandoned)` : heading;
    });
    if (after && after !== before) parts.write(part, after);
    return firstTurn;
  }
}
