import type { Held } from "@cpr-memory/core/workspace/archive/unmovable";
import { warn } from "./output.ts";

/** Says what was due for an archive and stayed. */
export function warnOfHeld(held: Held[]): void {
  for (const { path, line, reason } of held) warn(`${path}:${line}: not moved, because ${reason}. Edit it by hand.`);
}
