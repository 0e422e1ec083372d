import { CprError } from "../../../base/errors.ts";
import type { Listing, Remote } from "./remote.ts";

/** Throws unless this machine's key is the remote's. `wasEncrypted` keeps a wiped remote from being refilled in clear. */
export function checkKey(remote: Remote, { keyId }: Listing, wasEncrypted: boolean, isTeam: boolean): void {
  const own = remote.key?.id ?? null;
  if (keyId === undefined ? own !== null || !wasEncrypted : keyId === own) return;
  const give = `Set ${isTeam ? "$CPR_TEAM_KEY" : "$CPR_KEY"}, or pipe the key to \`cpr key set${isTeam ? " --team" : ""}\`.`;
  const problem =
    own === null
      ? `it is encrypted, and this machine has no key for it. ${give}`
      : keyId === null
        ? "this machine has a key for it, but what it holds is not encrypted. `cpr sync --encrypt` encrypts that."
        : `it is encrypted with another key than this machine's. ${give}`;
  throw new CprError(`Remote ${remote.name}: ${problem} Nothing was changed.`);
}

export function otherKeyProblem(remote: Remote): CprError {
  return new CprError(`Remote ${remote.name}: it is encrypted with another key. Nothing was changed.`);
}
