import type { Piece } from "./pieces.ts";

/** The share of their words that an entry and its rewording have in common, and that two rewordings then have. */
const REWORDED = 0.5;
const RIVAL = 0.25;
/** Comparing every pair takes quadratic time. More than this in one place is a rewrite. */
const MAX_PAIRS = 2500;

const isKnownByWords = ({ part, holdsOthers }: Piece): boolean =>
  !part.id && !holdsOthers && part.kind !== "setting" && part.kind !== "event";

/** Scripts that are written without spaces count by the character. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{N}]+/gu;

function likeness(one: Piece, other: Piece): number {
  if (one.part.kind !== other.part.kind) return 0;
  const wordsOf = ({ part }: Piece): Set<string> =>
    new Set(
      part.text
        .replace(/^.*/, () => part.title)
        .toLowerCase()
        .match(WORD),
    );
  const [a, b] = [wordsOf(one), wordsOf(other)];
  return (2 * [...a].filter((word) => b.has(word)).length) / (a.size + b.size || 1);
}

/** The pieces that `other` lacks, by the nearest one above that it has. */
function missingFrom(other: Piece[], pieces: Piece[]): Map<string, Piece[]> {
  const known = new Set(other.map(({ name }) => name));
  const places = new Map<string, Piece[]>();
  let run: Piece[] = [];
  places.set("", run);
  for (const piece of pieces) {
    if (known.has(piece.name)) {
      run = places.get(piece.name) ?? [];
      places.set(piece.name, run);
    } else if (isKnownByWords(piece)) run.push(piece);
  }
  return places;
}

/** For each piece of the base, the one that took its place with much the same words. */
function rewordings(base: Piece[], side: Piece[]): Map<Piece, Piece> {
  const added = missingFrom(base, side);
  const found = new Map<Piece, Piece>();
  for (const [place, gone] of missingFrom(side, base)) {
    const free = new Set(added.get(place));
    if (gone.length * free.size > MAX_PAIRS) continue;
    const pairs = gone.flatMap((old) => [...free].map((now) => ({ old, now, score: likeness(old, now) })));
    for (const { old, now, score } of pairs.sort((a, b) => b.score - a.score)) {
      if (score >= REWORDED && !found.has(old) && free.delete(now)) found.set(old, now);
    }
  }
  return found;
}

/** Marked versions that lie together are one conflict, though their first lines differ. */
function rivalsIn(pieces: Piece[]): Piece[][] {
  const marked = pieces.filter((piece) => piece.marked && isKnownByWords(piece));
  const isAlone = (piece: Piece): boolean => !marked.some((each) => each !== piece && each.name === piece.name);
  return pieces.flatMap((piece, index) => {
    const above = pieces[index - 1];
    if (!piece.marked || !above || !marked.includes(piece) || !marked.includes(above)) return [];
    return (isAlone(piece) || isAlone(above)) && likeness(above, piece) >= RIVAL ? [[above, piece]] : [];
  });
}

/** What one side reworded while the other changed it too. */
function contested(base: Piece[], left: Piece[], right: Piece[]): Piece[][] {
  const [ours, theirs] = [left, right].map((side) => ({
    reworded: rewordings(base, side),
    byName: new Map(side.map((piece) => [piece.name, piece])),
  }));
  if (!ours || !theirs) return [];
  return base.flatMap((old) => {
    const [one, other] = [ours, theirs].map(({ reworded, byName }) => reworded.get(old) ?? byName.get(old.name));
    if (!one || !other || one.text === old.text || other.text === old.text) return [];
    const hasBoth =
      one.name !== other.name &&
      ((ours.byName.has(other.name) && other.name !== old.name) ||
        (theirs.byName.has(one.name) && one.name !== old.name));
    return hasBoth ? [] : [[old, one, other]];
  });
}

/**
 * An entry with no id is known by its first line, which an edit may change. This gives one name to all the versions of
 * such an entry in one file, or in a base and two sides.
 */
export function commonNames(files: Piece[][]): (piece: Piece) => string {
  const [base = [], left = [], right = []] = files;
  const aliases = new Map<string, string>();
  const resolve = (name: string): string => (aliases.has(name) ? resolve(aliases.get(name) ?? "") : name);
  for (const group of [...files.flatMap(rivalsIn), ...contested(base, left, right)]) {
    const [first = "", ...rest] = new Set(group.map(({ name }) => resolve(name)));
    for (const name of rest) aliases.set(name, first);
  }
  return ({ name }) => resolve(name);
}
