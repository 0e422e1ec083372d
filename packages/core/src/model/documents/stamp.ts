/** The comment that ends the first line of an entry that cpr wrote. */
export interface Stamp {
  id: string;
  author?: string;
}

/** Marks each of the versions that a merge could not choose between. */
export const CONFLICT_MARK = "<!-- cpr:conflict -->";

const STAMP = /<!--\scpr:(?!conflict\s)([a-z\d]{4,32})(?:\s([^<>\n]{1,100}?))?\s-->/;
const MARKS = /[ \u00a0]?<!--[ \u00a0]cpr:[^<>\n]{1,140}-->/g;

export function formatStamp({ id, author }: Stamp): string {
  return `<!-- cpr:${id}${author ? ` ${author}` : ""} -->`;
}

export function findStamp(line: string): Stamp | undefined {
  const [, id, author] = STAMP.exec(line) ?? [];
  return id ? { id, author } : undefined;
}

/** Puts the stamp at the end of an entry's first line, where it stays while fields come and go. */
export function stamped(entry: string, stamp: Stamp): string {
  return entry.replace(/$/m, () => ` ${formatStamp(stamp)}`);
}

/** Without stamps and conflict marks. */
export function withoutMarks(text: string): string {
  return text.replace(MARKS, "");
}

/** Keeps text that quotes one of cpr's comments from being read as one. */
export function escapeMarks(text: string): string {
  return text.replace(/(<!--\scpr):/g, "$1\\:");
}
