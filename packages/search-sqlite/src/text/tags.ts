import type { Filters, Unit } from "@cpr-memory/core/kit";
import type { Phrase } from "../query/concepts.ts";

// What a filter asks about is indexed as terms, which start with a sign that no word has.

const tag = (field: string, value: string): string =>
  `#${field}=${value.replace(/[^!-$&-\ud7ff]/g, (character) => `%${character.charCodeAt(0)};`)}`;

const pathTags = (path: string): string[] => path.split("/").map((name) => tag("file", name));
const authorTags = (authors: string): string[] =>
  authors
    .toLowerCase()
    .split(", ")
    .map((name) => tag("author", name));

export function tagsOf({ kind, level, author, branch, files }: Unit): string {
  return [
    // A path is the phrase of its names, so something has to stand between two.
    ...files.flatMap((path) => [...pathTags(path), "#"]),
    tag("kind", kind),
    tag("level", level),
    ...(author === undefined ? [] : authorTags(author)),
    ...(branch === undefined ? [] : [tag("branch", branch)]),
  ].join(" ");
}

/** For each filter but the days, the phrases of which a unit must have one. */
export function tagsAsked({ kinds = [], levels = [], author, branch, file }: Filters): Phrase[][] {
  const all = [
    kinds.map((kind) => [tag("kind", kind)]),
    levels.map((level) => [tag("level", level)]),
    author ? [authorTags(author)] : [],
    branch === undefined ? [] : [[tag("branch", branch)]],
    file ? [pathTags(file)] : [],
  ];
  return all.filter((phrases) => phrases.length > 0).map((phrases) => phrases.map((terms) => ({ terms })));
}
