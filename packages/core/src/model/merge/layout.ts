import { marked } from "./marks.ts";
import { mergeOrder } from "./order.ts";
import { pickEither } from "./pick.ts";
import { FRONT_MATTER, type Piece } from "./pieces.ts";
import { ROOT, type Side } from "./sides.ts";

export type Sides = Record<"base" | "left" | "right", Side>;

/** What survives of a slot, and under which heading. */
export interface Placed {
  parent: string;
  versions: Piece[];
}

function byParent(keys: Iterable<string>, parentOf: (key: string) => string | undefined): Map<string, string[]> {
  const children = new Map<string, string[]>();
  for (const key of keys) {
    const parent = parentOf(key);
    if (parent === undefined) continue;
    if (!children.has(parent)) children.set(parent, []);
    children.get(parent)?.push(key);
  }
  return children;
}

function inFileOrder(placed: Map<string, Placed>, { base, left, right }: Sides): string[] {
  const [old, ours, theirs] = [base, left, right].map((side) => byParent(side.keys(), (key) => side.get(key)?.parent));
  const members = byParent(placed.keys(), (key) => placed.get(key)?.parent);
  const rankOf = (key: string): number => placed.get(key)?.versions[0]?.rank ?? 0;
  const under = (parent: string): string[] => {
    const own = members.get(parent);
    if (!own) return [];
    const order = mergeOrder(old?.get(parent) ?? [], ours?.get(parent) ?? [], theirs?.get(parent) ?? []);
    return [...new Set([...order, ...own])]
      .filter((key) => placed.get(key)?.parent === parent)
      .sort((a, b) => rankOf(b) - rankOf(a))
      .flatMap((key) => [key, ...under(key)]);
  };
  return under(ROOT);
}

const isItem = ({ text }: Piece): boolean => /^\s*(?:[-*+]|\d+[.)])\s/.test(text);

/** For two pieces that no side had next to each other. */
function newGap(above: Piece | undefined, piece: Piece): string {
  if (!above || piece.rank === FRONT_MATTER) return "";
  if (isItem(piece) && isItem(above)) return "";
  return isItem(piece) && above.holdsOthers && /:[*_]*$/.test(above.text) ? "" : "\n";
}

/** What follows a fence that was never closed would become code. */
function closed(text: string): string {
  const fence = /^ {0,3}(`{3,}(?![^\n]*`)|~{3,})/.exec(text)?.[1];
  const last = text.slice(text.lastIndexOf("\n") + 1);
  return fence && (last === text || !last.trim().startsWith(fence)) ? `${text}\n${fence}` : text;
}

/** The surviving pieces as text with `\n` endings, and none after the last line. */
export function layOut(placed: Map<string, Placed>, sides: Sides): string {
  const written: { gap: string; text: string }[] = [];
  let previous = ROOT;
  let above: Piece | undefined;
  for (const key of inFileOrder(placed, sides)) {
    const versions = placed.get(key)?.versions ?? [];
    const [base, left, right] = [sides.base, sides.left, sides.right].map((side) => {
      const slot = side.get(key);
      return slot?.previous === previous ? slot.versions[0]?.gap : undefined;
    });
    const known = pickEither(base, left ?? right, right ?? left);
    for (const [index, piece] of versions.toSorted((a, b) => (a.text < b.text ? -1 : 1)).entries()) {
      const gap = (index === 0 ? known : undefined) ?? newGap(above, piece);
      written.push({ gap, text: versions.length > 1 ? marked(piece.text) : piece.text });
      above = piece;
    }
    previous = key;
  }
  return written.map(({ gap, text }, index) => gap + (index < written.length - 1 ? closed(text) : text)).join("\n");
}
