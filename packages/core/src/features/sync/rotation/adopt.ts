import { CprError } from "../../../base/errors.ts";
import type { Key } from "../../../model/commits/key.ts";
import { completionRecord, replacementRecord } from "../../../model/commits/succession.ts";
import { keyCommand } from "../remote/key-check.ts";
import type { Remote } from "../remote/remote.ts";

/** Throws if the remote contradicts the key that it was opened with. One that is empty or plain takes any. */
export async function requireFitting(remote: Remote, isTeam: boolean): Promise<void> {
  const { keyId, standing } = await remote.list();
  if (standing?.isReplaced) {
    throw new CprError(`Remote ${remote.name}: that key has been replaced. Get the latest one. Nothing was changed.`);
  }
  if (!keyId || keyId === remote.key?.id) return;
  throw new CprError(
    `Remote ${remote.name}: it is encrypted with another key. ${keyCommand("rotate", isTeam)} replaces that, and ` +
      `\`cpr remote set URL --key${isTeam ? " --team" : ""}\` starts a new remote with this one. Nothing was changed.`,
  );
}

/** Whoever gives up a key for a rival's tells its other holders to do the same. Their work comes with them. */
export async function yieldTo(next: Key, remote: Remote): Promise<void> {
  const { key } = remote;
  if (!key || key.id === next.id) return;
  const { isRotated, standing, records } = await remote.list();
  if (!isRotated || standing?.isReplaced || !records.includes(completionRecord(next))) return;
  await remote.putRecords([replacementRecord(key.id, next.id, key)]);
}
