import { lineEnding } from "../../model/documents/lines.ts";
import type { Outline } from "../../model/documents/outline.ts";
import { proseLines } from "../../model/documents/prose.ts";
import { linesOf } from "./binding.ts";
import { anchorsOf, definedLabel, mapLinks, type Place, retarget, usedLabels } from "./links.ts";
import { POINTERS_HEADING, type Section } from "./sections.ts";

/** Sections that are copied whole to `file`, and those of their lines that then leave the original. */
export interface Move {
  file: string;
  pointer: string;
  sections: Section[];
  subjects: string[];
  removed: number[];
}

/** A line of the original by its number, or a new one. */
type Row = number | string;

/** The original's lines that stay, with the headings above them, and one blank line where whole blocks have gone. */
function stayingRows({ lines, blocks }: Outline, sections: Section[], moves: Move[]): Row[] {
  const removed = new Set(moves.flatMap((move) => move.removed));
  for (const section of sections) {
    const content = section.body.filter(({ type, from }) => type !== "html" || !lines[from]?.text.includes("<!--"));
    if ([section.heading, ...content].flatMap(linesOf).every((line) => removed.has(line))) continue;
    for (const { heading } of [...section.ancestors, section])
      for (const line of linesOf(heading)) removed.delete(line);
  }

  const affected = new Set(moves.flatMap((move) => move.sections));
  const first = sections.find((section) => affected.has(section));
  const top = (first?.ancestors[0] ?? first)?.heading;
  const earlier = sections.find(({ stays }) => stays === "pointers");
  const pointers = moves.map(({ pointer }) => pointer);
  const pointersAt = earlier
    ? (earlier.body.findLast(({ type }) => type !== "html") ?? earlier.heading).to - 1
    : (top?.from ?? 0) - 1;

  const rows: Row[] = [];
  const endsBlank = (): boolean => {
    const last = rows.at(-1) ?? "";
    return (typeof last === "string" ? last : lines[last]?.text)?.trim() === "";
  };
  const starts = new Map(blocks.map((block) => [block.from, block.type]));
  const inItem = new Set(blocks.filter(({ type }) => type === "item").flatMap(linesOf));
  let last = -1;
  for (let line = -1; line < lines.length; line++) {
    if (line >= 0 && !removed.has(line)) {
      const sameList = inItem.has(last) && starts.get(line) === "item";
      const afterBlank = lines[line - 1]?.text.trim() === "";
      if (last < line - 1 && (starts.has(line) || afterBlank) && !sameList && !endsBlank()) rows.push("");
      rows.push(line);
      last = line;
    }
    if (line !== pointersAt) continue;
    if (earlier) rows.push(...pointers);
    else
      rows.push(
        ...(endsBlank() ? [] : [""]),
        `${"#".repeat(top?.level ?? 2)} ${POINTERS_HEADING}`,
        "",
        ...pointers,
        "",
      );
  }
  return rows.at(-1) === "" ? rows.slice(0, -1) : rows;
}

function placesOf(sections: Section[], files: Map<string, Row[]>): Map<string, Place> {
  const headings = new Map(sections.map(({ heading }) => [heading.from, heading.heading]));
  const old = anchorsOf([...headings.values()]);
  const oldAnchors = new Map([...headings.keys()].map((line, index) => [line, old[index] ?? ""]));
  const places = new Map<string, Place>();
  // Topic files come last and win: where a heading is in both, theirs has the whole section.
  for (const [file, rows] of files) {
    const present = rows.filter((row): row is number => typeof row === "number" && headings.has(row));
    for (const [index, anchor] of anchorsOf(present.map((line) => headings.get(line) ?? "")).entries()) {
      const was = oldAnchors.get(present[index] ?? -1) ?? "";
      places.set(encodeURI(was).toLowerCase(), { file, anchor: encodeURI(anchor) }).set(was, { file, anchor });
    }
  }
  return places;
}

/** `rows`, followed by the link definitions and footnotes that they use and that lie elsewhere. */
function withDefinitions(rows: Row[], prose: string[], definitions: Map<string | undefined, number>): Row[] {
  const present = new Set(rows);
  const used = rows.flatMap((row) => (typeof row === "number" ? usedLabels(prose[row] ?? "") : []));
  const missing = [...new Set(used)]
    .flatMap((label) => definitions.get(label) ?? [])
    .filter((line) => !present.has(line));
  return missing.length > 0 ? [...rows, "", ...missing] : rows;
}

/** The text of the slimmed file and of each topic file, with links that still lead where they did. */
export function renderFiles(
  source: string,
  text: string,
  outline: Outline,
  sections: Section[],
  moves: Move[],
): { main: string; topics: { move: Move; text: string }[] } {
  const { lines } = outline;
  const prose = proseLines(outline);
  const definitions = new Map(prose.map((line, index) => [definedLabel(line), index] as const).reverse());
  const files = new Map<string, Row[]>([[source, stayingRows(outline, sections, moves)]]);
  for (const { file, sections: moved } of moves) {
    const rows: Row[] = moved.flatMap(({ heading, to }) => linesOf({ from: heading.from, to }));
    files.set(file, rows.slice(0, rows.findLastIndex((row) => lines[Number(row)]?.text.trim()) + 1));
  }
  const places = placesOf(sections, files);

  const newline = lineEnding(text);
  const render = (file: string): string =>
    withDefinitions(files.get(file) ?? [], prose, definitions)
      .map((row) => {
        const line = typeof row === "number" ? lines[row] : undefined;
        if (!line) return row + newline;
        const linked = mapLinks(line.text, prose[Number(row)] ?? "", (link) => retarget(link, source, file, places));
        return linked + (text.slice(line.start + line.text.length, line.end) || newline);
      })
      .join("");
  const byteOrderMark = text.slice(0, lines[0]?.start);
  return { main: byteOrderMark + render(source), topics: moves.map((move) => ({ move, text: render(move.file) })) };
}
