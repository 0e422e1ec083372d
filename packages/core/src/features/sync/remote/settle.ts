import { CprError } from "../../../base/errors.ts";
import { publicAddress } from "../../../base/places/address.ts";
import type { Home } from "../../../base/places/home.ts";
import type { StorageAdapter } from "../../../ports/storage/storage.ts";
import type { Route } from "../routes.ts";
import { knownRemotes, updateKnownRemotes } from "./known.ts";

export function settle(home: Home, url: URL): Promise<void> {
  return updateKnownRemotes(home, "settled", (all) => [...all, url.href]);
}

async function holdsMemory(storage: StorageAdapter): Promise<boolean> {
  for (const prefix of ["user/", "projects/"]) for await (const _key of storage.list(prefix)) return true;
  return false;
}

/**
 * Throws if it is in doubt which server an address means. One that names none, and did not come through
 * `cpr remote set` on this machine, may have been meant for the default server or for one that a variable named.
 */
export async function requireSettled(
  home: Home,
  { url, source, team }: Pick<Route, "url" | "source" | "team">,
  storage: StorageAdapter,
): Promise<void> {
  if (!storage.locate || knownRemotes(home).settled.includes(url.href)) return;
  const here = await storage.locate();
  if (!here) return;
  const [name, isVariable] = [publicAddress(url), source.startsWith("$")];
  const set = (address: string): string =>
    `\`cpr remote set '${address}'${team === undefined ? "" : " --team --local"}\``;
  if (here.href !== url.href) {
    const meant = publicAddress(here);
    throw new CprError(
      `Remote ${name}: it names no endpoint, and this environment would move it to ${meant}. Nothing was sent. ` +
        `If that is where it is, ${isVariable ? `put that address in ${source}` : `run ${set(meant)}`}. ` +
        "If not, run `cpr sync` once without those settings.",
    );
  }
  // `cpr remote set` fills a remote at once, so one that is empty here was set somewhere else.
  if (!isVariable && !(await holdsMemory(storage))) {
    throw new CprError(
      `Remote ${name}: it names no endpoint, and the default one holds no memory. Nothing was sent. ` +
        `Run ${set(name)}, with ?endpoint= if it is on another server.`,
    );
  }
  await settle(home, url);
}
