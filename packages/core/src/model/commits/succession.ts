import { type Key, signed } from "./key.ts";

// A rotation leaves two records on a remote. Both are names and no more, so a sync sees them in its one listing.
const RECORD = /^key-(?:([\da-f]{16})-)?([\da-f]{16})\.[\da-f]{32}$/;

interface Step {
  name: string;
  /** Undefined in the record that a rotation to `to` is complete. */
  from: string | undefined;
  to: string;
}

/** What the records say to the holder of one key. */
export interface Standing {
  /** A rotation brought the key in, so its objects lie in a folder of their own. */
  isSuccessor: boolean;
  /** A holder of this very key has replaced it. Nobody else's word counts, least of all a holder of an earlier one. */
  isReplaced: boolean;
  /** The ids of this key and of all that led to it. */
  line: Set<string>;
  /** The ids of other keys in use, from rotations that did not know of this key's. */
  rivals: string[];
  /** The records that lead to this key or away from it. */
  records: string[];
}

/** Says that `next` replaces the key with the id `from`. It stops that key's holders only if that key is `signer`. */
export function replacementRecord(from: string, next: string, signer: Key): string {
  return signed(`key-${from}-${next}`, signer);
}

/** Says that all which the earlier key held has been copied to this one. */
export function completionRecord(key: Key): string {
  return signed(`key-${key.id}`, key);
}

export const isRecord = (name: string): boolean => RECORD.test(name);

function stepsOf(names: string[]): Step[] {
  return [...new Set(names)].sort().flatMap((name) => {
    const [, from, to] = RECORD.exec(name) ?? [];
    return to ? { name, from, to } : [];
  });
}

const replaces = ({ name, to }: Step, key: Key): boolean => name === replacementRecord(key.id, to, key);

export function standingOf(key: Key, names: string[]): Standing {
  const steps = stepsOf(names);
  const line = new Set([key.id]);
  for (const id of line) for (const { from, to } of steps) if (from && to === id) line.add(from);
  const left = new Set(steps.map(({ from }) => from));
  return {
    isSuccessor: steps.some(({ to }) => to === key.id),
    isReplaced: steps.some((step) => replaces(step, key)),
    line,
    rivals: steps.flatMap(({ from, to }) => (from || line.has(to) || left.has(to) ? [] : to)),
    records: steps.filter((step) => line.has(step.to) || replaces(step, key)).map(({ name }) => name),
  };
}

/**
 * The id of the key that an unfinished rotation from `old` to `next` has to give way to, if any: one whose rotation is
 * complete, or else a lower id. So two never give way to each other.
 */
export function winnerOver(old: Key, next: Key, names: string[]): string | undefined {
  const steps = stepsOf(names);
  const complete = new Set(steps.flatMap(({ from, to }) => (from ? [] : to)));
  if (names.includes(completionRecord(next))) return undefined;
  const others = steps.flatMap((step) => (replaces(step, old) && step.to !== next.id ? step.to : []));
  return others.find((id) => complete.has(id)) ?? others.find((id) => id < next.id);
}
