import { COMMON_TOKENS } from "./common-tokens.js";
import type { Tokenizer } from "./tokenizer.ts";
import { HASH_FACTOR, HASH_START, holds } from "./vocabulary.ts";

/** The encodings' split into words, numbers, punctuation and spaces, on bytes: Unicode classes are slow to compile. */
const PIECES =
  /[\t -/:-@[-`{-~]?(?:[A-Z]+[a-z\x80-\xff]*|[a-z\x80-\xff]+)|\d{1,3}| ?[!-/:-@[-`{-~]+[\r\n]*|[\t ]*[\r\n]+|[\t ]+(?![^\t ])|./gs;

const LONGEST_WORD = 24;
const LONGEST_PART = 8;

// Costs are in hundredths of a token, so that sums are exact.
const TOKEN = 100;
/** A real encoding merges by frequency, not from the left, and so may need more parts than the longest matches do. */
const PART_OF_WORD = 112;
/** In a run such as `ititit…` it may lose at every step. */
const PART_OF_RUN = 150;
/** One token in this many is added, because the split above only approximates the real ones. */
const SPARE = 100;

const MEMO_ENTRIES = 20_000;
const memo = new Map<string, number>();
let table: Uint16Array | undefined;

function loadTable(): Uint16Array {
  const bytes = Buffer.from(COMMON_TOKENS, "base64");
  return new Uint16Array(bytes.buffer, bytes.byteOffset, bytes.length / 2);
}

function costOf(piece: string, known: Uint16Array): number {
  const { length } = piece;
  const first = piece.charCodeAt(0);
  if (length === 1 || (first >= 0x30 && first <= 0x39)) return TOKEN;
  let hash = HASH_START;
  for (let at = 0; at < length; at++) hash = Math.imul(hash ^ piece.charCodeAt(at), HASH_FACTOR);
  if (holds(known, hash)) return TOKEN;

  let parts = 0;
  for (let start = 0; start < length; parts++) {
    const limit = Math.min(length, start + LONGEST_PART);
    hash = Math.imul(HASH_START ^ piece.charCodeAt(start), HASH_FACTOR);
    for (let end = ++start; end < limit; ) {
      hash = Math.imul(hash ^ piece.charCodeAt(end++), HASH_FACTOR);
      if (holds(known, hash)) start = end;
    }
  }
  return parts * (length > LONGEST_WORD && !/[\x80-\xff]/.test(piece) ? PART_OF_RUN : PART_OF_WORD);
}

/**
 * An upper estimate of both o200k_base and cl100k_base that loads neither. It spells the text with a small vocabulary
 * that both share, and adds a margin. A last line with no ending is charged for one, so a sum over lines is safe too.
 */
export const estimator: Tokenizer = {
  name: "estimate",
  count(text: string): number {
    table ??= loadTable();
    if (memo.size > MEMO_ENTRIES) memo.clear();
    const pieces = Buffer.from(text).toString("latin1").match(PIECES) ?? [];
    let total = text === "" || text.endsWith("\n") ? 0 : TOKEN;
    for (let index = 0; index < pieces.length; index++) {
      const piece = pieces[index] as string;
      let cost = memo.get(piece);
      if (cost === undefined) {
        cost = costOf(piece, table);
        memo.set(piece, cost);
      }
      total += cost;
    }
    return Math.ceil(total / TOKEN) + Math.floor(total / TOKEN / SPARE);
  },
};
