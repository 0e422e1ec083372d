import { constants, deflateRawSync, inflateRawSync } from "node:zlib";
import * as z from "zod/mini";
import { CprError } from "../../base/errors.ts";
import { COMMIT_ID, type Commit, generationAfter, generationOf } from "./commit.ts";
import { hashOf } from "./hash.ts";

/** Before compression. It is about the longest string that Node can hold. */
export const MAX_COMMIT_BYTES: number = 500 * 2 ** 20;

const id = z.string().check(z.regex(COMMIT_ID));
const hash = z.string().check(z.regex(/^[\da-f]{32}$/));
const short = z.string().check(z.maxLength(200));
const count = z.int().check(z.minimum(0));
const key = z.string().check(z.regex(/^[\w-]{10}$/));
const edges = z.array(z.tuple([id, z.array(id)]));

const schema = z.object({
  nonce: short,
  kind: z.enum(["edit", "merge", "cut"]),
  parents: z.array(id),
  author: short,
  machine: short,
  time: short,
  changes: z.array(
    z.object({
      path: z.string().check(z.maxLength(4096)),
      hash: z.nullable(hash),
      from: z.optional(hash),
      patch: z.optional(z.array(z.union([z.string(), z.tuple([count, count])]))),
    }),
  ),
  retired: z.array(z.tuple([short, z.array(short)])),
  cut: z.optional(
    z.object({
      behind: edges,
      gone: edges,
      credits: z.optional(z.object({ files: z.array(key), lines: z.array(z.tuple([key, z.string(), count])) })),
      purges: z.array(
        z.object({
          id: short,
          texts: z.array(z.object({ length: z.int().check(z.minimum(1)), checksum: count, hash })),
          paths: z.array(short),
        }),
      ),
    }),
  ),
});

export interface Encoded {
  id: string;
  bytes: Uint8Array;
  commit: Commit;
}

export function encodeCommit(commit: Commit): Encoded {
  const { changes, ...rest } = commit;
  const size = changes.reduce((sum, change) => sum + Buffer.byteLength(JSON.stringify(change)), 0);
  if (size > MAX_COMMIT_BYTES * 0.9) {
    throw new CprError("One sync can store at most 450 MB of text. Move some files out of the memory folder.");
  }
  // The changes go last, for `decodeOpening`.
  const bytes = deflateRawSync(JSON.stringify({ ...rest, changes }));
  return { id: `${generationAfter(commit.parents)}-${hashOf(bytes)}`, bytes, commit };
}

export function isNamedBy(name: string, bytes: Uint8Array): boolean {
  return name.endsWith(`-${hashOf(bytes)}`);
}

/** Undefined unless the bytes are a well-formed commit with this id. */
export function decodeCommit(name: string, bytes: Uint8Array): Encoded | undefined {
  const commit = isNamedBy(name, bytes) ? wellFormed(name, () => JSON.parse(inflated(bytes))) : undefined;
  return commit && { id: name, bytes, commit };
}

/** A commit with those of its changes that lie in its first bytes. Its id cannot vouch for them, but their hashes do. */
export function decodeOpening(name: string, bytes: Uint8Array): Commit | undefined {
  return wellFormed(name, () => {
    const json = inflated(bytes, constants.Z_SYNC_FLUSH);
    // Within a string the quotation marks would be escaped.
    return { retired: [], ...JSON.parse(`${json.slice(0, json.lastIndexOf(',{"path":"'))}]}`) };
  });
}

function inflated(bytes: Uint8Array, finishFlush: number = constants.Z_FINISH): string {
  // In the default chunks of 16 KB, a large commit would take thousands of calls.
  const chunkSize = Math.max(constants.Z_DEFAULT_CHUNK, bytes.length);
  return inflateRawSync(bytes, { maxOutputLength: MAX_COMMIT_BYTES, finishFlush, chunkSize }).toString();
}

function wellFormed(name: string, parse: () => unknown): Commit | undefined {
  let commit: Commit;
  try {
    commit = schema.parse(parse());
  } catch {
    return undefined;
  }
  // Generations that always rise rule out a cycle.
  const graph = [[name, commit.parents] as const, ...(commit.cut?.behind ?? []), ...(commit.cut?.gone ?? [])];
  const ordered = graph.every(([child, parents]) => generationOf(child) === generationAfter(parents));
  return ordered && (commit.kind === "cut") === Boolean(commit.cut) ? commit : undefined;
}
