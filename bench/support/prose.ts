import { Random } from "../../test/simulation/random.ts";

/** Seeded made-up words. They compress worse than English, so a size measured with them is on the safe side. */
export function prose(seed: number, words: number): string {
  const random = new Random(seed);
  const bytes = Buffer.alloc(words * 9, " ");
  let length = 0;
  for (let word = 0; word < words; word++, length++) {
    for (let letters = 2 + random.below(7); letters > 0; letters--) bytes[length++] = 97 + random.below(26);
  }
  return bytes.toString("latin1", 0, length - 1);
}
