import { closeSync, openSync, readSync } from "node:fs";
import { checksum } from "../../../base/checksum.ts";

const FIRST_CHUNK = 32 * 1024;
const LARGEST_CHUNK = 1024 * 1024;
export const MAX_RECORD_BYTES: number = 64 * 1024 * 1024;

/** The format is the client's own and may change, so nothing in a record is taken on trust. */
export type Fields = Record<string, unknown>;

export const fields = (value: unknown): Fields =>
  typeof value === "object" && value !== null ? (value as Fields) : {};
export const text = (value: unknown): string => (typeof value === "string" ? value : "");
export const list = (value: unknown): Fields[] => (Array.isArray(value) ? value.map(fields) : []);

/** Milliseconds since 1970, or 0. */
export function timeOf({ timestamp }: Fields): number {
  const time = Date.parse(text(timestamp));
  return time > 0 && time < 253_402_300_800_000 ? time : 0;
}

export interface Line {
  /** Undefined if the line is damaged or too long. */
  record: Fields | undefined;
  start: number;
  /** Where the next line starts. */
  end: number;
}

export function parseObject(json: string): Fields | undefined {
  try {
    const value: unknown = JSON.parse(json);
    return typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Fields) : undefined;
  } catch {
    return undefined;
  }
}

/** After a kill, the client's next record follows the torn one on the same line. */
function recovered(line: string, opening: string | undefined): Fields | undefined {
  const start = opening ? line.lastIndexOf(opening) : -1;
  return start > 0 ? parseObject(line.slice(start)) : undefined;
}

/** No file stays open between chunks: a session may have hundreds of sub-agents, all read in step. */
export function readAt(path: string, position: number, length: number): Buffer {
  return readInto(Buffer.allocUnsafe(length), path, position);
}

function readInto(buffer: Buffer, path: string, position: number): Buffer {
  const file = openSync(path, "r");
  try {
    return buffer.subarray(0, readSync(file, buffer, 0, buffer.length, position));
  } finally {
    closeSync(file);
  }
}

/**
 * The lines from `offset` on. A last line that is still being written is left for the next time. `opening` is how
 * the client begins a record, by which one is found in a damaged line.
 */
export function* linesFrom(path: string, offset: number, opening?: string): Generator<Line> {
  let start = offset;
  let position = offset;
  let pieces: Buffer[] = [];
  let buffer = Buffer.alloc(0);
  for (let size = FIRST_CHUNK; ; size = Math.min(size * 2, LARGEST_CHUNK)) {
    // A new buffer for each chunk would keep the garbage collector busy.
    if (buffer.length < size) buffer = Buffer.allocUnsafe(size);
    const chunk = readInto(buffer, path, position);
    if (chunk.length === 0) break;
    let from = 0;
    for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, from)) {
      const end = position + at + 1;
      const whole = pieces.length > 0 ? Buffer.concat([...pieces, chunk.subarray(0, at)]) : undefined;
      // Trimming also takes off a byte order mark.
      const line =
        end - start > MAX_RECORD_BYTES ? "too long" : (whole?.toString() ?? chunk.toString("utf8", from, at)).trim();
      const record = line ? parseObject(line) : {};
      if (!record) yield { record, start, end };
      const found = record ?? recovered(line, opening);
      if (found) yield { record: found, start, end };
      pieces = [];
      start = end;
      from = at + 1;
    }
    position += chunk.length;
    if (position - start > MAX_RECORD_BYTES) pieces = [];
    else if (from < chunk.length) pieces.push(Buffer.from(chunk.subarray(from)));
  }
  const record = parseObject(Buffer.concat(pieces).toString().trim());
  if (record) yield { record, start, end: position };
}

/** The record on the line that starts at `offset`. */
export function recordAt(path: string, offset: number, opening?: string): Fields {
  for (const { record, start } of linesFrom(path, offset, opening)) if (record || start > offset) return record ?? {};
  return {};
}

/** A checksum of the bytes just before `offset`, which tells whether this is still the same file. */
export function markAt(path: string, offset: number): number {
  const length = Math.min(offset, 1024);
  return checksum(readAt(path, offset - length, length).toString("latin1"));
}

/** The text between a tag and its end, or undefined without the tag. */
export function tagged(message: string, tag: string): string | undefined {
  const start = message.indexOf(`<${tag}>`);
  if (start < 0) return undefined;
  const end = message.lastIndexOf(`</${tag}>`);
  return message.slice(start + tag.length + 2, end > start ? end : undefined);
}
