/** Lines of a key, a tab and JSON, sorted by key. It stays bytes, so a hook parses only the lines that it needs. */
export type MatchTable = Buffer;

const MOST_MATCHES = 16;
const NEWLINE = 10;
const TAB = 9;

/** Undefined if the table has no such line, or a damaged one. */
export function valueIn<T>(table: MatchTable, key: string): T | undefined {
  for (let [low, high] = [0, table.length]; low < high; ) {
    const middle = (low + high) >> 1;
    const start = middle > 0 ? table.lastIndexOf(NEWLINE, middle - 1) + 1 : 0;
    const [tab, end] = [table.indexOf(TAB, start), table.indexOf(NEWLINE, start)];
    if (tab < 0 || end < tab) return undefined;
    const found = table.toString("utf8", start, tab);
    if (found < key) low = end + 1;
    else if (found > key) high = start;
    else
      try {
        return JSON.parse(table.toString("utf8", tab + 1, end));
      } catch {
        return undefined;
      }
  }
  return undefined;
}

export const itemsAt = <T>(table: MatchTable, indexes: number[]): T[] =>
  indexes.slice(0, MOST_MATCHES).flatMap((index) => valueIn<T>(table, `item ${index}`) ?? []);

/** Names that many folders of a project have. Alone, one means the file at the root. */
const COMMON_NAME =
  /^(?:index|main|mod|lib|types|utils|__init__|page|route|layout|readme|changelog|claude|agents|gemini|package|tsconfig|pyproject|cargo|go)\.|^\.[^/]*$/i;

/** The items that name a file, in the table's order. `path` is relative to the project's root, with forward slashes. */
export function matchFile<T>(table: MatchTable, path: string): T[] {
  const names = (file: string): boolean =>
    file === path ||
    (file.startsWith("/")
      ? path.includes("/") && file.endsWith(`/${path}`)
      : path.endsWith(`/${file}`) && !COMMON_NAME.test(file));
  const listed = valueIn<[string, number][]>(table, `file ${path.slice(path.lastIndexOf("/") + 1)}`) ?? [];
  return itemsAt(table, [...new Set(listed.filter(([file]) => names(file)).map(([, index]) => index))]);
}
