import { stripVTControlCharacters } from "node:util";

/** Without terminal escapes, control characters and text-direction overrides. Memory may come from anyone. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, "");
}
