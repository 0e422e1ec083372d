import { randomBytes } from "node:crypto";
import type { Fingerprint, Purge } from "./commit.ts";
import { hashOf, pathHash } from "./hash.ts";

export const PURGED = "[purged]";

const BASE = 16777619;

/** Lower case, without moving any position: U+0130 would become two units, and a final sigma depends on its place. */
export function folded(text: string): string {
  return text.replace(/[^\u0130]+/g, (run) => run.toLowerCase()).replaceAll("ς", "σ");
}

/** Calls `visit` with a 20-bit rolling checksum of each stretch of `length` UTF-16 units. */
function eachChecksum(text: string, length: number, visit: (checksum: number, start: number) => void): void {
  if (length > text.length) return;
  let [sum, power] = [0, 1];
  for (let end = 0; end < text.length; end++) {
    sum = Math.imul(sum + text.charCodeAt(end), BASE);
    if (end < length) power = Math.imul(power, BASE);
    else sum = (sum - Math.imul(Math.imul(text.charCodeAt(end - length), power), BASE)) | 0;
    if (end >= length - 1) visit(sum >>> 12, end - length + 1);
  }
}

/** No file can have this name, so a session is listed among the paths. */
const sessionPath = (sessionId: string): string => `session:${sessionId}`;

/** What is to go: texts in any letter case, files and folders, and sessions that are never to be captured again. */
export interface PurgeRequest {
  texts: string[];
  paths: string[];
  sessions: string[];
}

export function newPurge({ texts, paths, sessions }: PurgeRequest): Purge {
  const id = randomBytes(16).toString("hex");
  const fingerprint = (text: string): Fingerprint => {
    let checksum = 0;
    eachChecksum(text, text.length, (sum) => {
      checksum = sum;
    });
    return { length: text.length, checksum, hash: hashOf(id + text) };
  };
  return {
    id,
    texts: texts.map(folded).map(fingerprint),
    paths: [...paths, ...sessions.map(sessionPath)].map(pathHash),
  };
}

export function isPurgedSession(sessionId: string, purges: Purge[]): boolean {
  return purges.some(({ paths }) => paths.includes(pathHash(sessionPath(sessionId))));
}

type Range = [start: number, end: number];

function exactRangesIn(text: string, purges: Purge[]): Range[] {
  const plain = folded(text);
  const ranges: Range[] = [];
  for (const { id, texts } of purges) {
    for (const { length, checksum, hash } of texts) {
      eachChecksum(plain, length, (sum, start) => {
        const end = start + length;
        if (sum === checksum && hashOf(id + plain.slice(start, end)) === hash) ranges.push([start, end]);
      });
    }
  }
  return ranges;
}

/** A letter with its accents, or a Korean syllable in its parts. */
const LETTER = /.[\p{M}\u1160-\u11ff]*/gsu;

/** Where purged texts are once letters are composed, as places in the text as it is. */
function composedRangesIn(text: string, purges: Purge[]): Range[] {
  const composed = text.normalize("NFC");
  const ranges = composed === text ? [] : exactRangesIn(composed, purges);
  if (ranges.length === 0) return [];
  const sources: Range[] = [];
  for (const { 0: letter, index } of text.matchAll(LETTER)) {
    for (let units = letter.normalize("NFC").length; units > 0; units--) sources.push([index, index + letter.length]);
  }
  return ranges.map(([start, end]) => [sources[start]?.[0] ?? 0, sources[end - 1]?.[1] ?? text.length]);
}

/** Where purged texts are, in order. */
function rangesIn(text: string, purges: Purge[]): Range[] {
  if (purges.every(({ texts }) => texts.length === 0)) return [];
  return [...exactRangesIn(text, purges), ...composedRangesIn(text, purges)].sort(([a], [b]) => a - b);
}

/** The text with a placeholder wherever it had a purged one. */
export function scrub(text: string, purges: Purge[], replacement: string = PURGED): string {
  let [result, done] = ["", 0];
  for (const [start, end] of rangesIn(text, purges)) {
    if (start >= done) result += text.slice(done, start) + replacement;
    done = Math.max(done, end);
  }
  return result + text.slice(done);
}

/** What a file is called after the purges, or undefined if it or its folder was purged. */
export function scrubPath(path: string, purges: Purge[]): string | undefined {
  if (purges.length === 0) return path;
  const hashes = path.split("/").map((_name, index, names) => pathHash(names.slice(0, index + 1).join("/")));
  return purges.some(({ paths }) => hashes.some((hash) => paths.includes(hash)))
    ? undefined
    : scrub(path, purges, "purged");
}
