import { parseKey } from "@cpr-memory/core/kit";

/** A key from standard input, checked before anything is opened. */
export function givenKey(input: string): { text: string; source: string } {
  const key = { text: input.trim(), source: "Standard input" };
  parseKey(key.text, key.source);
  return key;
}
