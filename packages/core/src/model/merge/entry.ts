import { diff3Merge } from "node-diff3";
import { type Entry, fieldOf } from "../documents/document.ts";
import { taskStatus } from "../documents/schemas/todo.ts";
import { withoutMarks } from "../documents/stamp.ts";
import { mergeOrder } from "./order.ts";
import { DISAGREE, pick, pickEither } from "./pick.ts";
import { mergeStarts } from "./starts.ts";
import { titleOf } from "./twins.ts";
import { isPlainLine, linesOf, type Unit } from "./units.ts";

/** Comparing by position takes quadratic time on repeated lines. A longer entry keeps both versions instead. */
const MAX_COMPARED_LINES = 2000;
const BOX = /^[\s>]*(?:[-*+]|\d{1,9}[.)])\s+\[[\sxX]?\]/;
const FENCE = /^\s*(?:```|~~~)/;

const textOf = (unit: Unit | undefined): string | undefined => unit && linesOf({ ...unit, gap: [] }).join("\n");

/** A task's box, status, blocker and section say one thing. True if each side changed that in its own way. */
export function statusesClash(base: Entry | undefined, left: Entry | undefined, right: Entry | undefined): boolean {
  if (left?.kind !== "task" || right?.kind !== "task" || taskStatus(left) === taskStatus(right)) return false;
  const standing = (task: Entry): string =>
    taskStatus(task) === "blocked" ? `blocked ${fieldOf(task, "blocked by")}` : taskStatus(task);
  return pick(base ? standing(base) : "pending", standing(left), standing(right)) === DISAGREE;
}

/** Of an entry that both sides recorded, the first line of the fuller one, whose stamp names who wrote the details. */
function headOfTwins(left: Unit, right: Unit): string | undefined {
  const [one, other] = [left.entry, right.entry];
  if (!one?.id || !other || titleOf(one) !== titleOf(other) || one.checked !== other.checked) return undefined;
  return other.text.length > one.text.length ? right.head : left.head;
}

/** A task's checkbox and its words change independently. */
function mergeHead(base: string | undefined, left: string, right: string): string | undefined {
  const whole = pick(base, left, right);
  if (whole !== DISAGREE) return whole;
  // Two people imported the same entry: only the author in the stamp differs.
  if (withoutMarks(left) === withoutMarks(right)) return left;
  if (base === undefined) return undefined;
  const boxOf = (line: string): string => BOX.exec(line)?.[0] ?? "";
  const restOf = (line: string): string => line.slice(boxOf(line).length);
  const box = pick(boxOf(base), boxOf(left), boxOf(right));
  const rest = pick(restOf(base), restOf(left), restOf(right));
  return box === DISAGREE || rest === DISAGREE || !box ? undefined : box + rest;
}

/** For code, and text with repeated lines, where a line is known only by its place. */
function mergeByPosition(base: string[], left: string[], right: string[]): string[] | undefined {
  const whole = pick(base.join("\n"), left.join("\n"), right.join("\n"));
  if (whole !== DISAGREE) return whole === left.join("\n") ? left : right;
  if (Math.max(base.length, left.length, right.length) > MAX_COMPARED_LINES) return undefined;
  const merged: string[][] = [];
  for (const { ok, conflict } of diff3Merge(left, base, right)) {
    if (ok) merged.push(ok);
    if (!conflict) continue;
    const { a, o, b } = conflict;
    if (o.length > 0 && a.length > 0 && b.length > 0) return undefined;
    const [short, long] = a.length < b.length ? [a, b] : [b, a];
    merged.push(short.every((line, index) => line === long[index]) ? long : [...a, ...b]);
  }
  return merged.flat();
}

/** A line that only this side rewrote takes the key of the one that it replaced, and so keeps its place. */
function inPlace(side: Unit[], base: Unit[], other: Unit[]): Unit[] {
  const [own, others] = [side, other].map((units) => new Set(units.map(({ key }) => key)));
  const places = new Map(base.map(({ key }, index) => [key, index]));
  let next = 0;
  return side.map((unit) => {
    const place = places.get(unit.key);
    if (place !== undefined) next = place + 1;
    const old = base[next];
    if (place !== undefined || !old || own?.has(old.key) || !isPlainLine(unit) || !isPlainLine(old)) return unit;
    next++;
    return others?.has(old.key) && !others.has(unit.key) ? { ...unit, key: old.key } : unit;
  });
}

function mergeBody(base: Unit[], left: Unit[], right: Unit[]): string[] | undefined {
  const byKey = (units: Unit[]): Map<string, Unit> => new Map(units.map((unit) => [unit.key, unit]));
  const [old, ours, theirs] = [byKey(base), byKey(left), byKey(right)];
  const repeats = old.size < base.length || ours.size < left.length || theirs.size < right.length;
  if (repeats || [...left, ...right].some(({ head }) => FENCE.test(head))) {
    return mergeByPosition(base.flatMap(linesOf), left.flatMap(linesOf), right.flatMap(linesOf));
  }
  const hasOwnLine = (side: Unit[], other: Map<string, Unit>): boolean =>
    side.some((unit) => isPlainLine(unit) && !old.has(unit.key) && !other.has(unit.key));
  const bothReplaced = base.some((unit) => isPlainLine(unit) && !ours.has(unit.key) && !theirs.has(unit.key));
  if (bothReplaced && hasOwnLine(left, theirs) && hasOwnLine(right, ours)) return undefined;

  const merged: string[][] = [];
  const [first, second] = [byKey(inPlace(left, base, right)), byKey(inPlace(right, base, left))];
  for (const key of mergeOrder([...old.keys()], [...first.keys()], [...second.keys()])) {
    const [before, one, other] = [old.get(key), first.get(key), second.get(key)];
    if (one && other) {
      const lines = mergeEntry(before, one, other);
      if (!lines) return undefined;
      merged.push(pickEither(before?.gap.length, one.gap.length, other.gap.length) ? [""] : [], lines);
    } else {
      const only = one ?? other;
      if (only && textOf(only) !== textOf(before)) merged.push(linesOf(only));
    }
  }
  return merged.flat();
}

/** The lines of one entry with both sides' changes, or undefined if they changed the same thing differently. */
export function mergeEntry(base: Unit | undefined, left: Unit, right: Unit): string[] | undefined {
  if (statusesClash(base?.entry, left.entry, right.entry)) return undefined;
  const head =
    (base ? undefined : headOfTwins(left, right)) ??
    mergeHead(base?.head, left.head, right.head) ??
    (left.key.startsWith("field ") ? mergeStarts(base, left, right) : undefined);
  if (head === undefined) return undefined;
  const body = mergeBody(base?.body ?? [], left.body, right.body);
  return body && [head, ...body];
}

/** As `mergeEntry`, where the first line is a line like any other. */
export function mergeParagraph(base: Unit, left: Unit, right: Unit): string[] | undefined {
  const lines = ({ head, body }: Unit): Unit[] => [{ key: `line ${head}`, gap: [], head, body: [] }, ...body];
  const merged = mergeBody(lines(base), lines(left), lines(right));
  return merged?.length ? merged : undefined;
}
