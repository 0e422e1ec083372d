import { CprError } from "../../../base/errors.ts";
import type { Listing, Remote } from "./remote.ts";

export const keyCommand = (action: string, isTeam: boolean): string =>
  `\`cpr key ${action}${isTeam ? " --team" : ""}\``;

export const keyVariable = (isTeam: boolean): string => (isTeam ? "CPR_TEAM_KEY" : "CPR_KEY");

/** Throws unless this machine's key is the remote's. `wasEncrypted` keeps a wiped remote from being refilled in clear. */
export function checkKey(remote: Remote, { keyId, standing }: Listing, wasEncrypted: boolean, isTeam: boolean): void {
  const [set, variable] = [keyCommand("set", isTeam), `$${keyVariable(isTeam)}`];
  if (standing?.isReplaced) {
    throw new CprError(
      `Remote ${remote.name}: its key was replaced. Pipe the new one to ${set}, or put it in ${variable} if you use that. Your work here is kept, and is sent then.`,
    );
  }
  const own = remote.key?.id ?? null;
  if (keyId === undefined ? own !== null || !wasEncrypted : keyId === own) return;
  const give = `Set ${variable}, or pipe the key to ${set}.`;
  const problem =
    own === null
      ? `it is encrypted, and this machine has no key for it. ${give}`
      : keyId === null
        ? "this machine has a key for it, but what it holds is not encrypted. `cpr sync --encrypt` encrypts that."
        : `it is encrypted with another key than this machine's. ${give}`;
  throw new CprError(`Remote ${remote.name}: ${problem} Nothing was changed.`);
}

/** No rule can choose between two finished rotations: either may be by the person who left. */
export function keyProblems(remote: Remote, { standing }: Listing, isTeam: boolean): string[] {
  if (!standing?.rivals.length) return [];
  return [
    `Remote ${remote.name}: someone else replaced the same key, so two are in use and neither side gets the other's changes. ` +
      `Pipe theirs to ${keyCommand("set", isTeam)}, or give them yours. To shut them out, run ${keyCommand("rotate", isTeam)}.`,
  ];
}
