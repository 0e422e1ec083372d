import type { Document } from "../../model/documents/document.ts";
import { splitLines } from "../../model/documents/lines.ts";
import { CONFLICT_MARK } from "../../model/documents/stamp.ts";
import { redact } from "../../model/secrets/redact.ts";
import type { Range } from "./moves.ts";

/** Text that was due to move and stays where it is. */
export interface Held {
  path: string;
  /** Counted from 1. */
  line: number;
  reason: string;
}

/** Why these lines have to stay, if they do. */
export type Obstacle = (range: Range) => string | undefined;

/** The lines, counted from 0, that redaction would change or drop. */
export async function sensitiveLines(source: string): Promise<Set<number>> {
  const redacted = splitLines(await redact(source, { keepLines: true }));
  const changed = splitLines(source).flatMap(({ text }, line) => (text === (redacted[line]?.text ?? "") ? [] : line));
  return new Set(changed);
}

/**
 * Copying a hand-typed secret would store it, and redacting it on the way would lose the only copy of a line. So it
 * stays, as does a conflict, which nobody would ever settle in an archive.
 */
export async function obstaclesIn({ source, lines }: Document): Promise<Obstacle> {
  const sensitive = await sensitiveLines(source);
  return ({ from, to }) => {
    for (let line = from; line < to; line++) {
      if (sensitive.has(line)) return "it holds a secret or <private> text";
      if (lines[line]?.text.includes(CONFLICT_MARK)) return "it holds a sync conflict";
    }
    return undefined;
  };
}
