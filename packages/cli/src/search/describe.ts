import { describeResult, missingNote, type SearchResult } from "@cpr-memory/core/features/search";
import { printable } from "@cpr-memory/core/kit";

/** Memory may come from anyone, so each piece loses its own escapes before it gets ours. */
export function describe(result: SearchResult, coloured: boolean): string {
  const styled = (code: number, text: string): string =>
    coloured ? `\x1b[${code}m${printable(text)}\x1b[0m` : printable(text);
  let snippet = "";
  let position = 0;
  for (const [start, end] of result.highlights) {
    const match = result.snippet.slice(start, end);
    snippet += printable(result.snippet.slice(position, start)) + styled(33, match);
    position = end;
  }
  snippet += printable(result.snippet.slice(position));
  const missing = missingNote(result);
  return [
    styled(1, result.title) + (result.mark ? ` ${styled(31, `(${result.mark})`)}` : ""),
    `  ${styled(36, `${result.path}:${result.line}`)}  ${styled(2, describeResult(result))}`,
    `  ${snippet}`,
    ...(missing ? [`  ${styled(31, `(${missing})`)}`] : []),
  ].join("\n");
}
