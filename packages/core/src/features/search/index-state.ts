import type { Due } from "./backlog.ts";
import type { Progress } from "./progress.ts";
import type { Seen } from "./survey.ts";

/** A backlog that has not moved for this long is not being worked on. */
const STALLED_MS = 60_000;

/** What is kept in the index about the index. */
export interface State {
  /** All that decides how files become units. With another, the index is built again. */
  recipe: string;
  areas: Record<string, Seen>;
}

export function parseState(text: string | undefined): State | undefined {
  try {
    const state: State = JSON.parse(text ?? "");
    return Object.values(state.areas).every(({ watch, problems }) => watch && problems) ? state : undefined;
  } catch {
    return undefined;
  }
}

/** How much another process is working through. */
export function bytesUnderWay({ areas }: State): number {
  const waiting = Object.values(areas).flatMap((seen) => seen.waiting ?? []);
  const isMoving = waiting.some(({ since }) => Math.abs(Date.now() - since) < STALLED_MS);
  return isMoving ? waiting.reduce((sum, { bytes }) => sum + bytes, 0) : 0;
}

/** Notes in `state` that these files have come to wait or, with -1, are indexed. */
export function countWaiting(state: State, files: Due[], sign: 1 | -1): void {
  const since = Date.now();
  for (const { area, bytes } of files) {
    const seen = state.areas[area.name] as Seen;
    const before = seen.waiting ?? { files: 0, bytes: 0 };
    seen.waiting =
      before.files + sign > 0 ? { files: before.files + sign, bytes: before.bytes + sign * bytes, since } : undefined;
  }
}

export function progressOf({ areas }: State): Progress | undefined {
  const sum = (of: (seen: Seen) => number): number => Object.values(areas).reduce((all, seen) => all + of(seen), 0);
  const [total, waiting] = [sum(({ files }) => files), sum((seen) => seen.waiting?.files ?? 0)];
  return waiting > 0 ? { indexed: total - waiting, total } : undefined;
}
