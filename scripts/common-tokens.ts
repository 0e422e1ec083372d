import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import cl100k from "js-tiktoken/ranks/cl100k_base";
import o200k from "js-tiktoken/ranks/o200k_base";
import { HASH_FACTOR, HASH_START, placesFor } from "../packages/core/src/model/tokens/vocabulary.ts";

// Part of the build: derives the estimator's vocabulary from the installed js-tiktoken.
// Hooks load it, so it holds only the tokens that matter most.
const ASCII_TOKENS = 30_000;
const LOAD = 0.87;

/** Most frequent first, as strings of bytes. */
function tokensOf({ bpe_ranks }: { bpe_ranks: string }): string[] {
  return bpe_ranks.split("\n").flatMap((line) => line.split(" ").slice(2).map(atob));
}

const inO200k = new Set(tokensOf(o200k));
const shared = tokensOf(cl100k).filter((token) => inO200k.has(token) && token.length > 1 && !/^\d+$/.test(token));
const isAscii = (token: string): boolean => !/[\x80-\xff]/.test(token);
const kept = [...shared.filter(isAscii).slice(0, ASCII_TOKENS), ...shared.filter((token) => !isAscii(token))];

const hashes = new Array<number | undefined>(2 * Math.ceil(kept.length / LOAD / 2)).fill(undefined);
let seed = 1;
for (const token of kept) {
  let homeless: number | undefined = [...token].reduce(
    (hash, byte) => Math.imul(hash ^ byte.charCodeAt(0), HASH_FACTOR),
    HASH_START,
  );
  while (homeless !== undefined) {
    const { places } = placesFor(homeless, hashes.length);
    seed = (seed * 48_271) % 0x7fffffff;
    const place: number = places.find((slot) => hashes[slot] === undefined) ?? places[seed % 4] ?? 0;
    [hashes[place], homeless] = [homeless, hashes[place]];
  }
}

const table = Uint16Array.from(hashes, (hash) => (hash === undefined ? 0 : placesFor(hash, hashes.length).mark));
const file = join(import.meta.dirname, "../packages/core/src/model/tokens/common-tokens.js");
const source = `export const COMMON_TOKENS = "${Buffer.from(table.buffer).toString("base64")}";\n`;
// Tests may be reading the file while the build runs.
if (!existsSync(file) || readFileSync(file, "utf8") !== source) writeFileSync(file, source);
