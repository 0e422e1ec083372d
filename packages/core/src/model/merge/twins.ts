import { type Entry, normalise } from "../documents/document.ts";
import { decisionOf } from "../documents/schemas/decisions.ts";
import { PINNED, REMEMBERED } from "../documents/schemas/facts.ts";
import { TASK_SECTIONS } from "../documents/schemas/todo.ts";
import { stamped } from "../documents/stamp.ts";
import type { Piece } from "./pieces.ts";

/** Where cpr files an entry. Any other heading may be part of what the entry means, as "Never" is. */
const FILING = [PINNED, REMEMBERED, ...Object.values(TASK_SECTIONS), { pattern: /^session \d{4}-\d\d-\d\d/i }];
/** These are one thing if their titles agree. Their details then merge, or conflict. */
const TITLED = ["task", "decision", "pattern", "failure"];
/** Saying these twice means that they happened twice, or they are not entries. */
const UNCOUNTED = ["event", "use", "heading", "text", "setting"];

/** Two entries that say the same under different ids. `lost` takes the id of `kept`. */
export interface Twins {
  kept: Piece;
  lost: Piece;
}

export const titleOf = (part: Entry): string => normalise(decisionOf(part).title, part.checked);
const bodyOf = ({ part }: Piece): string => normalise(part.text.replace(/^.*/, ""));

function gistOf(piece: Piece): string {
  const { kind, section } = piece.part;
  const headings = section.slice(1).filter((heading) => !FILING.some(({ pattern }) => pattern?.test(heading)));
  const place = TITLED.includes(kind) && kind !== "task" ? [] : headings;
  return JSON.stringify([kind, place, titleOf(piece.part), TITLED.includes(kind) ? "" : bodyOf(piece)]);
}

/** By what they say: the entries of `pieces` that none of the `others` has. */
function onlyIn(pieces: Piece[], ...others: Piece[][]): Map<string, Piece> {
  const known = new Set(others.flat().map(({ name }) => name));
  const own = pieces.filter(({ name, part, marked }) => !known.has(name) && !marked && !UNCOUNTED.includes(part.kind));
  return new Map(own.map((piece) => [gistOf(piece), piece]));
}

/** What both sides recorded. The lowest id stays, so any number of machines agree whatever order they merge in. */
export function twinsIn(base: Piece[], left: Piece[], right: Piece[], isStale: (piece: Piece) => boolean): Twins[] {
  const [ours, theirs] = [onlyIn(left, base, right), onlyIn(right, base, left)];
  const twins: Twins[] = [];
  for (const [gist, one] of ours) {
    const other = theirs.get(gist);
    if (!other || !(one.part.id || other.part.id) || isStale(one) || isStale(other)) continue;
    twins.push((one.part.id ?? "~") < (other.part.id ?? "~") ? { kept: one, lost: other } : { kept: other, lost: one });
  }
  // One side has made them one already, while the other went on editing the twin that lost.
  for (const [added, side, other] of [
    [ours, left, right],
    [theirs, right, left],
  ] as const) {
    for (const [gist, lost] of added.size > 0 ? onlyIn(base, side) : []) {
      const kept = added.get(gist);
      const edited = other.some(({ name, text }) => name === lost.name && text !== lost.text);
      if (kept?.part.id && edited && !isStale(kept)) twins.push({ kept, lost });
    }
  }
  return twins;
}

function firstLineOf(piece: Piece, line: string, { kept, lost }: Twins): string {
  const isCopy = piece.text === lost.text && bodyOf(kept) === bodyOf(lost) && kept.part.checked === lost.part.checked;
  if (isCopy && !piece.marked) return kept.text.replace(/\n.*/s, "");
  if (lost.part.id) return line.replace(`cpr:${lost.part.id} `, `cpr:${kept.part.id} `);
  return stamped(line, { id: kept.part.id ?? "", author: kept.part.author });
}

/** The file as if each twin had been given one id from the start, in the decisions that refer to it too. */
export function withOneId(text: string, pieces: Piece[], twins: Twins[]): string {
  const lines = text.split(/(?<=\n|\r(?!\n))/);
  const byName = new Map(twins.map((each) => [each.lost.name, each]));
  for (const piece of pieces) {
    const pair = byName.get(piece.name);
    if (!pair) continue;
    lines[piece.line] = lines[piece.line]?.replace(/[^\uFEFF\r\n]+/, (line) => firstLineOf(piece, line, pair)) ?? "";
  }
  const ids = new Map(twins.map(({ kept, lost }) => [lost.part.id, kept.part.id]));
  return lines
    .join("")
    .replace(/^Supersede(?:s|d By):.*(?:\r?\n[ \t]+\S.*)*/gm, (field) =>
      field.replace(/(?<=By: |\()[a-z\d]+\b/g, (id) => ids.get(id) ?? id),
    );
}
