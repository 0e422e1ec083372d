import { CprError } from "../../../base/errors.ts";
import { parseKey } from "../../../model/commits/key.ts";
import type { StorageAdapter } from "../../../ports/storage/storage.ts";
import { checkKey } from "../remote/key-check.ts";
import type { Remote } from "../remote/remote.ts";
import type { Rotation } from "./rotation.ts";

/** The user's own key is that of every project on their remote, also of those that this machine does not have. */
export async function ownPrefixes(storage: StorageAdapter): Promise<string[]> {
  const prefixes = new Set<string>();
  for await (const key of storage.list("projects/")) {
    const prefix = /^(projects\/[\da-f]{32}\/(?:shared|private))\//.exec(key)?.[1];
    if (prefix) prefixes.add(prefix);
  }
  return [...prefixes];
}

export interface RotationRequest {
  from: string;
  to: string;
  isTeam: boolean;
  /** The spaces that have to be under the old key. */
  prefixes: string[];
  /** Those that are taken along unless they have a key of their own. */
  others: string[];
}

/** Reads the remote and writes nothing. `open` gives a space with the old key. */
export async function planRotation(request: RotationRequest, open: (prefix: string) => Remote): Promise<Rotation> {
  const { from, to, isTeam, prefixes, others } = request;
  const [old, next] = [parseKey(from, "The old key"), parseKey(to, "The new key")];
  const rotation: Rotation = { from, to, spaces: [], dismissed: [], decided: false };
  for (const prefix of new Set([...prefixes, ...others])) {
    const remote = open(prefix);
    const listing = await remote.list();
    if (prefixes.includes(prefix) || listing.standing?.isReplaced) checkKey(remote, listing, false, isTeam);
    if (next.id === old.id || listing.records.some((record) => record.includes(next.id))) {
      throw new CprError(`Remote ${remote.name}: it has had that key already. Leave it out, and a new one is made.`);
    }
    if (listing.keyId && listing.keyId !== old.id) continue;
    rotation.spaces.push({ prefix, plain: listing.keyId === null });
    rotation.dismissed = [...new Set([...rotation.dismissed, ...(listing.standing?.rivals ?? [])])];
  }
  return rotation;
}
