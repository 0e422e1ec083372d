import { statSync } from "node:fs";
import { type Fields, parseObject, readAt } from "@cpr-memory/core/kit";

/** A file's records from the last to the first, read only as far as they are asked for. */
export function* recordsBackwards(path: string): Generator<Fields> {
  let position = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  let rest = Buffer.alloc(0);
  for (let size = 32 * 1024; position > 0; size *= 2) {
    const length = Math.min(size, position);
    position -= length;
    rest = Buffer.concat([readAt(path, position, length), rest]);
    while (rest.length > 0) {
      const newline = rest.lastIndexOf(10);
      if (newline < 0 && position > 0) break;
      const record = rest.length > newline + 1 && parseObject(rest.toString("utf8", newline + 1));
      if (record) yield record;
      rest = rest.subarray(0, Math.max(0, newline));
    }
  }
}
