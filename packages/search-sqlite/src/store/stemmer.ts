import { BASE_FORMS } from "../text/english.ts";
import type { Stem } from "../text/terms.ts";
import { Connection } from "./connection.ts";

const MAX_REMEMBERED = 200_000;

/** SQLite's Porter stemmer. It would cut the middle out of other words than these, so they stay as they are. */
export function porterStemmer(): Stem {
  let connection: Connection | undefined;
  const known = new Map<string, string>();
  return (word) => {
    // `{` sorts after every letter of ASCII.
    if (word > "{") return word;
    let stem = known.get(word);
    if (stem !== undefined) return stem;
    if (!connection) {
      connection = new Connection(":memory:");
      connection.exec("CREATE VIRTUAL TABLE porter USING fts3tokenize (porter)");
    }
    const base = BASE_FORMS.get(word) ?? word;
    stem =
      (/^[a-z]{3,20}$/.test(base) && connection.value<string>("SELECT token FROM porter WHERE input = ?", base)) ||
      base;
    if (known.size >= MAX_REMEMBERED) known.clear();
    known.set(word, stem);
    return stem;
  };
}
