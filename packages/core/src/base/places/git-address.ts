// The forms of a git remote's address. Two of them are no URLs, so they get a scheme that only cpr sees.

/** `git`: the project's origin, whatever its address is in this clone. */
export const ORIGIN_SCHEME = "git+origin:";
/** `git@host:path`. Unlike in `ssh://host/path`, the path starts at the user's home. */
export const SCP_SCHEME = "git+scp:";

/** A path of digits alone is the port of some other address, whose password must not be shown as a user. */
const SCP_FORM = /^([\w.+-]+@(?:[\w.-]+|\[[\da-f:]+\])):(?!\d+(?:$|[/?]))([^?]+)(\?.*)?$/i;

export function isGit(url: URL): boolean {
  return /^git\+(?:origin|scp|ssh|https?|file):$/.test(url.protocol);
}

/** An ssh user is part of the address, and no credential. */
export function isOverSsh(url: URL): boolean {
  return url.protocol === SCP_SCHEME || url.protocol === "git+ssh:";
}

/** `address` as the text of a URL, if it is in one of the two short forms. */
export function expandShortForm(address: string): string | undefined {
  if (/^git(?:\?|$)/.test(address)) return `${ORIGIN_SCHEME}//${address.slice("git".length)}`;
  const [, host, path, query = ""] = SCP_FORM.exec(address) ?? [];
  return host && `${SCP_SCHEME}//${host}/${path}${query}`;
}

/** The address as it is written, without its options or a password. */
export function gitPlace(url: URL): string {
  if (url.protocol === ORIGIN_SCHEME) return "git";
  const host = isOverSsh(url) && url.username ? `${url.username}@${url.host}` : url.host;
  return url.protocol === SCP_SCHEME ? `${host}:${url.pathname.slice(1)}` : `${url.protocol}//${host}${url.pathname}`;
}

/** A repository's path on its host, without what may differ between two spellings. */
export function repositoryPath(path: string): string {
  const parts = path.toLowerCase().split("/");
  return parts
    .filter((part) => !["", ".", "~", ".git"].includes(part))
    .join("/")
    .replace(/\.git$/, "");
}
