import { checkoutAround } from "@cpr-memory/core/kit";
import type { Setting } from "./environment.ts";
import type { Git } from "./git.ts";
import { type Location, locate, mayBeSame } from "./location.ts";

/** What a clone may have set for itself in order to reach its origin. */
const ACCESS = String.raw`^((credential|http|url|ssh|remote)\..*|core\.sshcommand)$`;

/** A repository, and how to reach it. */
export interface Endpoint {
  location: Location;
  settings: Setting[];
}

/** The name that the repository has in git's settings. */
export const REMOTE = "cpr-store";

export function endpointAt(location: Location): Endpoint {
  return { location, settings: [[`remote.${REMOTE}.url`, location.text]] };
}

/** A header that is set twice would be sent twice. */
function beyond(general: Setting[], all: Setting[]): Setting[] {
  const left = general.map(String);
  return all.filter((setting) => {
    const index = left.indexOf(String(setting));
    return index < 0 || left.splice(index, 1).length === 0;
  });
}

/**
 * The origin of the project at `root`, or its only remote, with the settings that apply in that clone alone: a key for
 * work, say, or a CI job's token. It only reads the project's repository.
 */
export async function originOf(git: Git, root: string): Promise<Endpoint | undefined> {
  const [general, all] = await Promise.all([git.settings(ACCESS), git.in(root).settings(ACCESS)]);
  const own = beyond(general, all);
  const names = [...new Set(own.flatMap(([key]) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []))];
  const name = names.length === 1 ? names[0] : "origin";
  const option = (key: string): string | undefined => own.find((each) => each[0] === `remote.${name}.${key}`)?.[1];
  const [url, pushUrl, proxy] = ["url", "pushurl", "proxy"].map(option);
  if (!url) return undefined;
  const top = checkoutAround(root)?.mainRoot ?? root;
  const location = locate(url, top);
  const settings = own.filter(([key]) => !key.startsWith("remote."));
  settings.push([`remote.${REMOTE}.url`, url.startsWith(".") ? location.text : url]);
  if (proxy !== undefined) settings.push([`remote.${REMOTE}.proxy`, proxy]);
  // A push that went to a fork would never be fetched.
  if (pushUrl && mayBeSame(locate(pushUrl, top), location)) settings.push([`remote.${REMOTE}.pushurl`, pushUrl]);
  return { location, settings };
}

/** Every address that the repository around `root` fetches from or pushes to, and its own folder. */
export async function placesOf(git: Git, root: string): Promise<Location[]> {
  const checkout = checkoutAround(root);
  if (!checkout) return [];
  const listed = (await git.in(root).ask(["remote", "--verbose"])) ?? "";
  const urls = [...listed.matchAll(/\t(.*) \((?:fetch|push)\)/g)].map(([, url = ""]) => url);
  return [checkout.commonDir, ...urls].map((url) => locate(url, checkout.mainRoot));
}
