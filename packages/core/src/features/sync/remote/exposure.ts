import { CprError } from "../../../base/errors.ts";
import type { StorageAdapter } from "../../../ports/storage/storage.ts";

export interface Use {
  /** The remote's, without credentials. */
  name: string;
  isTeam: boolean;
  isEncrypted: boolean;
}

export const NOT_TO_ORIGIN =
  "it is a project's own repository, and private memory never goes there. Choose another with `cpr remote set`, or share this one with `cpr remote set git --team`.";

/** Throws if the store would show memory to people that it is not meant for. */
export async function requireUnexposed(storage: StorageAdapter, { name, isTeam, isEncrypted }: Use): Promise<void> {
  if (!isTeam && (await storage.isReadableBy?.("project"))) throw new CprError(`Remote ${name}: ${NOT_TO_ORIGIN}`);
  if (isEncrypted || !(await storage.isReadableBy?.("anyone"))) return;
  throw new CprError(
    `Remote ${name}: anyone can read it without signing in, so nothing was sent. Use a private repository, or encrypt the memory: pipe a key from \`cpr key new\` to \`cpr key set${isTeam ? " --team" : ""}\`.`,
  );
}
