import { mergeEntry, mergeParagraph, statusesClash } from "./entry.ts";
import type { Piece } from "./pieces.ts";

/** Whether a version is one that the other side has already replaced or deleted. */
export type IsStale = (text: string) => boolean;

export interface Rival {
  versions: Piece[];
  isStale: IsStale;
}

const has = (versions: Piece[], { text }: Piece): boolean => versions.some((each) => each.text === text);
const distinct = (versions: Piece[]): Piece[] => [...new Map(versions.map((each) => [each.text, each])).values()];

/** The versions of one thing that survive. They merge as sets, so a conflict that is merged again never nests. */
export function mergeVersions(base: Piece[], left: Rival, right: Rival): Piece[] {
  const added = ({ versions, isStale }: Rival): Piece[] =>
    versions.filter((version) => !has(base, version) && !isStale(version.text));
  const kept = left.versions.filter((version) => has(right.versions, version));
  const survivors = distinct([...kept, ...added(left), ...added(right)]);

  if (survivors.length === 0 && left.versions.length > 0 && right.versions.length > 0) {
    // Each side chose another winner for one conflict. Neither meant to delete the entry.
    const current = [left, right].flatMap(({ versions, isStale }) => versions.filter(({ text }) => !isStale(text)));
    return distinct(current.length > 0 ? current : [...left.versions, ...right.versions]);
  }
  const old = base.length === 1 ? base[0] : undefined;
  const [ours, theirs] = [left, right].map(({ versions, isStale }) =>
    versions.length === 1 ? versions.find(({ text }) => !isStale(text)) : undefined,
  );
  // Moving a task under "Blocked" changes its status and none of its text.
  if (old && ours && theirs && statusesClash(old.part, ours.part, theirs.part)) return distinct([ours, theirs]);
  const [one, other] = survivors;
  if (!one || !other) return survivors;
  // Two spellings of a heading are one heading, and an event that two machines derived from one source is one event.
  if (one.holdsOthers || (one.part.kind === "event" && one.part.id && base.length === 0)) return [one];
  if (left.versions.length > 1 || right.versions.length > 1) return survivors;
  const lines =
    old?.isProse && one.isProse && other.isProse
      ? mergeParagraph(old.unit(), one.unit(), other.unit())
      : mergeEntry(old?.unit(), one.unit(), other.unit());
  return lines ? [{ ...one, text: lines.join("\n") }] : survivors;
}
