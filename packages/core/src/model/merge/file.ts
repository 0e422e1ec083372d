import { parseDocument } from "../documents/document.ts";
import { lineEnding } from "../documents/lines.ts";
import type { DocumentSchema } from "../documents/schema.ts";
import { isPinned } from "../documents/schemas/facts.ts";
import { noteDay } from "../documents/schemas/notes.ts";
import { layOut, type Placed, type Sides } from "./layout.ts";
import { DISAGREE, pick, pickEither } from "./pick.ts";
import { type Piece, piecesOf } from "./pieces.ts";
import { versionHash } from "./retired.ts";
import { ROOT, type Side, type Slot, sidesOf } from "./sides.ts";
import { twinsIn, withOneId } from "./twins.ts";
import { type IsStale, mergeVersions } from "./versions.ts";

export interface FileVersion {
  /** Undefined for a file that is absent. */
  text: string | undefined;
  /** Hashes of the versions of entries that this side's history replaced or deleted, and the other's did not. */
  retired?: ReadonlySet<string>;
  /**
   * All that this side's history ever retired. Give it if the base is itself a merge: that can hold a version which this
   * side never had, and so cannot have deleted.
   */
  everRetired?: ReadonlySet<string>;
}

/** Of two places for one entry, the higher keeps it in the brief: that of an open task, a pin, or the later day. */
function prominence({ versions: [first] }: Slot): string {
  return first ? `${!first.part.checked} ${isPinned(first.part)} ${noteDay(first.part) ?? ""}` : "";
}

function parentOf(base: Slot | undefined, left: Slot | undefined, right: Slot | undefined, kept: Piece[]): string {
  if (!left || !right) return (left ?? right)?.parent ?? ROOT;
  const parent = pick(base?.parent, left.parent, right.parent);
  const isOpen = parent === DISAGREE || (kept.length > 1 && left.versions.length + right.versions.length === 2);
  if (isOpen && prominence(left) !== prominence(right))
    return (prominence(left) > prominence(right) ? left : right).parent;
  if (parent !== DISAGREE) return parent ?? ROOT;
  return left.versions.some(({ text }) => text === kept[0]?.text) ? left.parent : right.parent;
}

function survivors({ base, left, right }: Sides, leftStale: IsStale, rightStale: IsStale): Map<string, Placed> {
  const placed = new Map<string, Placed>();
  for (const key of new Set([...left.keys(), ...right.keys()])) {
    const versions = mergeVersions(
      base.get(key)?.versions ?? [],
      { versions: left.get(key)?.versions ?? [], isStale: leftStale },
      { versions: right.get(key)?.versions ?? [], isStale: rightStale },
    );
    if (versions.length === 0) continue;
    placed.set(key, { versions, parent: parentOf(base.get(key), left.get(key), right.get(key), versions) });
  }
  // A deleted heading stays while something is left under it. The loop also visits what it adds.
  for (const { parent } of placed.values()) {
    const heading = placed.has(parent) ? undefined : (left.get(parent) ?? right.get(parent));
    if (heading) placed.set(parent, heading);
  }
  return placed;
}

function neverHad(versions: Set<string>, pieces: Piece[] | undefined, { everRetired }: FileVersion): string[] {
  if (!everRetired) return [];
  const present = new Set(pieces?.map(({ text }) => text));
  return [...versions].filter((text) => !present.has(text) && !everRetired.has(versionHash(text)));
}

/** The blank end of a file, from its last line's ending on. */
function tailOf(text: string): string {
  return text
    .slice(text.trimEnd().length)
    .replace(/^[^\r\n]+/, "")
    .replace(/\r\n?/g, "\n");
}

/** The pieces of a base and two sides, with one id for what both sides recorded. */
function piecesToMerge(schema: DocumentSchema, texts: readonly string[], ...sides: FileVersion[]): Piece[][] {
  const pieces = texts.map((text) => piecesOf(parseDocument(schema, text)));
  if (schema.tier === "L3") return pieces;
  const [base = [], left = [], right = []] = pieces;
  const isStale = ({ text }: Piece): boolean => sides.some(({ retired }) => retired?.has(versionHash(text)));
  const twins = twinsIn(base, left, right, isStale);
  if (twins.length === 0) return pieces;
  return texts.map((text, index) => piecesOf(parseDocument(schema, withOneId(text, pieces[index] ?? [], twins))));
}

/**
 * A three-way merge by entry and field, which gives the same bytes whichever side comes first. Additions from both
 * sides stay, the same change counts once, and an edit beats a deletion. Two different edits of one thing both stay,
 * marked as a conflict. Undefined means that the file is deleted.
 */
export function mergeFile(
  schema: DocumentSchema,
  base: string | undefined,
  one: FileVersion,
  other: FileVersion,
): string | undefined {
  if (one.text === other.text) return one.text;
  const isMadeUp = Boolean(one.everRetired || other.everRetired);
  if (one.text === base && !one.retired?.size && !isMadeUp) return other.text;
  if (other.text === base && !other.retired?.size && !isMadeUp) return one.text;

  const [left, right] = (one.text ?? "") < (other.text ?? "") ? [one, other] : [other, one];
  const texts = [base ?? "", left.text ?? "", right.text ?? ""] as const;
  const pieces = piecesToMerge(schema, texts, left, right);
  const [old, ours, theirs] = sidesOf(...pieces) as [Side, Side, Side];
  const inBase = new Set(pieces[0]?.map(({ text }) => text));
  const unseen = [...neverHad(inBase, pieces[1], left), ...neverHad(inBase, pieces[2], right)];
  for (const text of unseen) inBase.delete(text);
  for (const slot of old.values()) slot.versions = slot.versions.filter(({ text }) => inBase.has(text));
  const sides = { base: old, left: ours, right: theirs };
  const staleTo =
    ({ retired }: FileVersion): IsStale =>
    (text) =>
      Boolean(retired?.size && !inBase.has(text) && retired.has(versionHash(text)));
  const placed = survivors(sides, staleTo(right), staleTo(left));

  // A file that was deleted on one side and edited on the other stays whole.
  if (left.text === undefined || right.text === undefined) {
    return placed.size > 0 ? (left.text ?? right.text) : undefined;
  }
  const anyStale =
    pieces[1]?.some(({ text }) => staleTo(right)(text)) || pieces[2]?.some(({ text }) => staleTo(left)(text));
  const isPlain = !anyStale && unseen.length === 0;
  if (isPlain && (left.text === base || right.text === base)) return pickEither(base, left.text, right.text);

  const style = <T>(of: (text: string) => T): T => pickEither(of(texts[0]), of(texts[1]), of(texts[2]));
  const body = layOut(placed, sides);
  const mark = style((text) => text.startsWith("\uFEFF")) ? "\uFEFF" : "";
  return mark + (body && body + style(tailOf)).replaceAll("\n", style(lineEnding));
}
