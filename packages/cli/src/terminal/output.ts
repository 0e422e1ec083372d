import { printable } from "@cpr-memory/core/base/wording";

/** Data, on stdout. Terminal escapes in it are dropped. */
export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

/** JSON.stringify leaves the upper control characters as they are, and a terminal acts on them. */
export function printJson(value: unknown): void {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  process.stdout.write(`${JSON.stringify(value, null, 2).replace(/[\u007f-\u009f]/g, escaped)}\n`);
}

/** Prints `data` as JSON if the command was given `--json`, else as `describe` words it. */
export function report<T>(options: { json?: boolean }, data: T, describe: (data: T) => string): void {
  if (options.json) printJson(data);
  else print(describe(data));
}

/** An error, a warning or a remark, on stderr. */
export function warn(message: string): void {
  process.stderr.write(`cpr: ${printable(message)}\n`);
}

/** Rows in aligned columns. */
export function columns(rows: string[][]): string {
  const widths: number[] = [];
  for (const row of rows)
    for (const [index, cell] of row.entries()) widths[index] = Math.max(widths[index] ?? 0, cell.length);
  return rows
    .map((row) =>
      row
        .map((cell, index) => cell.padEnd(widths[index] ?? 0))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}
