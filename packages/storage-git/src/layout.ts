import { CprError, isKey } from "@cpr-memory/core/kit";

// How keys lie in a commit's tree. docs/sync-format.md describes it.

const VERSION = 1;
/** Tells cpr's commits from a project's own, which a `?ref=` must never get cpr to change. */
const MARKER = ".cpr-store-";
const ABOUT = "cpr keeps a project's memory in this ref. Use `cpr` to read or change it.\n";

/** The new value of each key, or null to delete it. */
export type Changes = Map<string, Uint8Array | null>;

/** The id of each key's blob. */
export type Blobs = ReadonlyMap<string, string>;

/** A key's folders become one, since each level would add an object to every push. */
function pathOf(key: string): string {
  return key.replace(/\/(?=.*\/)/g, "+");
}

export function keyAt(path: string): string {
  return path.replaceAll("+", "/");
}

/** Reads what `git ls-tree -r -z` prints. It throws unless the tree is a store that this version knows. */
export function blobsIn(listing: string, ref: string): Blobs {
  const blobs = new Map<string, string>();
  let version: number | undefined;
  for (const [, id = "", path = ""] of listing.matchAll(/(?<=^|\0)100644 blob (\w+)\t([^\0]*)/g)) {
    const key = keyAt(path);
    if (path.startsWith(MARKER)) version = Number(path.slice(MARKER.length));
    else if (isKey(key) && pathOf(key) === path) blobs.set(key, id);
  }
  if (version === VERSION) return blobs;
  throw new CprError(
    version === undefined
      ? `${ref} holds something other than cpr's memory, and was left alone. Choose another with ?ref=.`
      : `${ref} has layout ${version}, and this cpr knows layout ${VERSION}. Update cpr. Nothing was changed.`,
  );
}

function* file(path: string, bytes: Uint8Array): Generator<string | Uint8Array> {
  yield* [`M 100644 inline ${path}\ndata ${bytes.length}\n`, bytes, "\n"];
}

/** What a commit starts from: another commit, that commit's files without its history, or nothing. */
export type Base = { parent: string } | { tree: string } | undefined;

/** Input for `git fast-import`, which then prints the commit's id and changes no ref. It names no person. */
export function* commitScript(base: Base, changes: Changes): Generator<string | Uint8Array> {
  const seconds = Math.floor(Date.now() / 1000);
  yield `commit refs/cpr/next\nmark :1\ncommitter cpr <cpr@localhost> ${seconds} +0000\ndata 5\nSync\n`;
  if (!base) yield* file(`${MARKER}${VERSION}`, Buffer.from(ABOUT));
  else yield "parent" in base ? `from ${base.parent}\n` : `M 040000 ${base.tree} ""\n`;
  for (const [key, bytes] of changes) yield* bytes ? file(pathOf(key), bytes) : [`D ${pathOf(key)}\n`];
  yield "\nget-mark :1\nreset refs/cpr/next\n\ndone\n";
}
