import { fileURLToPath } from "node:url";
import { decodePart, invalidUrl, isOverSsh, ORIGIN_SCHEME, optionsOf, SCP_SCHEME } from "@cpr-memory/core/kit";

const FORM =
  "git, git@host:path, git+ssh://[user@]host[:port]/path, git+https://host/path or git+file:///path, each with an optional ?ref=refs/cpr/name.";

export const DEFAULT_REF = "refs/cpr/memory";

/** Git or a host gives these a meaning of their own. */
const RESERVED = /^refs\/(?:tags|remotes|replace|for|meta|pull|pull-requests|merge-requests)\//;

export interface Address {
  /** What git is given. Undefined for the project's origin. */
  location: string | undefined;
  ref: string;
}

function checkedRef(ref: string): string {
  if (!/^refs(?:\/\w[\w-]*(?:\.(?!lock\b)[\w-]+)*){2,}$/.test(ref)) {
    throw invalidUrl('has a ref that is not a full name of letters, digits, ".", "_" and "-"', FORM);
  }
  if (RESERVED.test(ref)) throw invalidUrl("has a ref in a place that git or its hosts keep for themselves", FORM);
  return ref;
}

/** An address may come from a stranger's `.cprrc`, and ssh hands its parts to shells. So each has to be a plain name. */
function locationOf(url: URL): string | undefined {
  if (url.protocol === ORIGIN_SCHEME) {
    if (url.host || url.pathname) throw invalidUrl("names both the origin and another place", FORM);
    return undefined;
  }
  const path = decodePart(url.pathname, FORM);
  if (/\p{Cc}/u.test(decodePart(url.href, FORM))) throw invalidUrl("holds a control character", FORM);
  if (!/[^/]/.test(path)) throw invalidUrl("has no path", FORM);
  if (url.protocol === "git+file:") {
    if (url.host) throw invalidUrl("has a host, where three slashes belong", FORM);
    return fileURLToPath(`file://${url.pathname}`);
  }
  if (!/^(?:\w[\w.-]*|\[[\da-f:]+\])$/i.test(url.hostname)) throw invalidUrl("has no valid host", FORM);
  if (!isOverSsh(url)) return url.href.slice("git+".length).replace(/\?.*/, "");
  if (url.password) throw invalidUrl("has a password, which ssh does not take", FORM);
  if (!/^(?:\w[\w.+-]*)?$/.test(url.username)) throw invalidUrl("has no valid user", FORM);
  if (!/^\/(?!-)[\p{L}\p{N} _.~+/-]+$/u.test(path)) throw invalidUrl("has a path that is not a plain name", FORM);
  const host = url.username ? `${url.username}@${url.host}` : url.host;
  if (url.protocol !== SCP_SCHEME) return `ssh://${host}${url.pathname}`;
  // Git would take `name://path` for a URL, and run the helper of that name.
  if (!url.username || url.port) throw invalidUrl("has no user, or has a port", FORM);
  return `${host}:${path.slice(1)}`;
}

export function parseAddress(url: URL): Address {
  const { ref = DEFAULT_REF } = optionsOf(url, ["ref"], FORM);
  return { location: locationOf(url), ref: checkedRef(ref) };
}
