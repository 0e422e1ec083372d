import { CprError } from "../../base/errors.ts";
import { readText, withoutBom } from "../../base/files/read.ts";
import { writeAtomic } from "../../base/files/write.ts";
import type { Home } from "../../base/places/home.ts";

/** A team's remote on this machine. */
export interface TeamOverride {
  remote?: string;
  /** The address in `.cprrc` that `remote` stands for. */
  replaces?: string;
  key?: string;
}

/** The parts of the user's config that may hold credentials. They are read when needed and never cached. */
export interface UserConfig {
  remote?: string;
  key?: string;
  /** By project id: the team remote's address on this machine, alone or with its key. */
  projects?: Record<string, string | TeamOverride>;
}

export function readUserConfig(home: Home): UserConfig {
  const text = withoutBom(readText(home.configFile) ?? "").trim();
  try {
    return text ? JSON.parse(text) : {};
  } catch {
    // The parser's own message quotes the text, which may hold a credential.
    throw new CprError(`${home.configFile}: not valid JSON. Look for a missing quote or an extra comma.`);
  }
}

export async function updateUserConfig(home: Home, change: (config: UserConfig) => UserConfig): Promise<void> {
  const { withLock } = await import("../../base/files/lock.ts");
  await withLock(`${home.configFile}.lock`, () => {
    writeAtomic(home.configFile, `${JSON.stringify(change(readUserConfig(home)), null, 2)}\n`, { mode: 0o600 });
  });
}
