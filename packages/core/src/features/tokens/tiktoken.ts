import { Tiktoken, type TiktokenBPE } from "js-tiktoken/lite";
import type { Tokenizer } from "../../model/tokens/tokenizer.ts";

/** js-tiktoken is quadratic in the length of an unbroken run, so a longer one is counted window by window. */
const LONGEST_EXACT_RUN = 256;
const WINDOW_BYTES = [96, 512];
/** A window's last tokens may change with what follows, so they are counted again with the next window. */
const UNSETTLED_TOKENS = 3;
const MEMO_ENTRIES = 50_000;

interface Step {
  tokens: number;
  length: number;
}

export class TiktokenCounter implements Tokenizer {
  private readonly encoding: Tiktoken;
  /** The encoding's own split into words, numbers and punctuation. No token crosses it, so pieces count alone. */
  private readonly pieces: RegExp;
  private readonly memo = new Map<string, number[]>();

  constructor(
    readonly name: string,
    ranks: TiktokenBPE,
  ) {
    this.encoding = new Tiktoken(ranks);
    this.pieces = new RegExp(ranks.pat_str, "gu");
  }

  count(text: string): number {
    let tokens = 0;
    for (const piece of text.match(this.pieces) ?? []) {
      tokens += piece.length > LONGEST_EXACT_RUN ? this.countRun(piece) : this.encode(piece).length;
    }
    return tokens;
  }

  private countRun(piece: string): number {
    // A lone surrogate is encoded as U+FFFD, and windows are compared with what their tokens decode to.
    const run = Buffer.from(piece).toString();
    let tokens = 0;
    for (let at = 0; at < run.length; ) {
      const step = this.settle(run, at);
      tokens += step.tokens;
      at += step.length;
    }
    return tokens;
  }

  /** The tokens at `at` that more text would not change, and how much of `run` they cover. */
  private settle(run: string, at: number): Step {
    let whole: Step = { tokens: 0, length: 0 };
    for (const bytes of WINDOW_BYTES) {
      const window = run.slice(
        at,
        at + new TextEncoder().encodeInto(run.slice(at, at + bytes + 1), new Uint8Array(bytes)).read,
      );
      const tokens = this.encode(window);
      whole = { tokens: tokens.length, length: window.length };
      if (at + window.length === run.length) break;
      for (let kept = tokens.length - UNSETTLED_TOKENS; kept > 0; kept--) {
        // A token may end inside a character: step back to one that does not.
        const settled = this.encoding.decode(tokens.slice(0, kept));
        if (settled && window.startsWith(settled)) return { tokens: kept, length: settled.length };
      }
    }
    return whole;
  }

  private encode(piece: string): number[] {
    let tokens = this.memo.get(piece);
    if (!tokens) {
      if (this.memo.size >= MEMO_ENTRIES) this.memo.clear();
      // With no special token allowed or refused, `<|endoftext|>` is text like any other.
      tokens = this.encoding.encode(piece, [], []);
      this.memo.set(piece, tokens);
    }
    return tokens;
  }
}
