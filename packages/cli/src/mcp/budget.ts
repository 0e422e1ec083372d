import { estimator, shorten } from "@cpr-memory/core/kit";

/** The most tokens in a reply, by the safe upper estimate. */
export const REPLY_TOKENS = 4000;
/** What is kept free for saying what was left out. */
const FOOTER_TOKENS = 300;
/** Text never has more characters than this to a token, spaces aside. */
const MAX_CHARACTERS = REPLY_TOKENS * 4;

/** As many of the pieces as fit in a reply. If not even the first does, it is cut. */
export function fitting(pieces: string[]): { kept: string[]; cut: boolean } {
  const kept: string[] = [];
  let tokens = FOOTER_TOKENS;
  let characters = 0;
  for (const piece of pieces) {
    characters += piece.length + 1;
    if (characters > MAX_CHARACTERS) break;
    tokens += estimator.count(piece) + 1;
    if (tokens > REPLY_TOKENS) break;
    kept.push(piece);
  }
  if (kept.length > 0 || pieces.length === 0) return { kept, cut: false };
  let first = shorten(pieces[0] ?? "", MAX_CHARACTERS);
  while (estimator.count(first) > REPLY_TOKENS - FOOTER_TOKENS) first = shorten(first, Math.floor(first.length * 0.8));
  return { kept: [first], cut: true };
}
