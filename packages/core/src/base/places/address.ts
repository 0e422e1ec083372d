import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { CprError } from "../errors.ts";
import { expandShortForm, gitPlace, isGit, isOverSsh, repositoryPath } from "./git-address.ts";
import { localFolder } from "./portable-folder.ts";

const CREDENTIAL = /pass|secret|token|key|credential|signature/i;
const USER_INFO = /^([a-z][a-z\d+.-]*:\/\/)[^/]*@/i;

/** A remote's address as a URL. A path is taken from `from`. `source` says where the text came from, for the error. */
export function parseAddress(text: string, from: string, source: string): URL {
  const address = expandShortForm(text.trim()) ?? text.trim();
  const invalid = (): CprError =>
    new CprError(
      `${source} is not a remote's address. Write a path, git, git@host:path, or a URL such as s3://bucket/prefix or redis://host:6379, with special characters in a password percent-encoded.`,
    );
  // A single letter is a Windows drive.
  if (!/^[a-z][a-z\d+.-]+:/i.test(address)) {
    if (address === "" || /^[^/\\]*@[^/\\]*:/.test(address)) throw invalid();
    return pathToFileURL(localFolder(address, from));
  }
  // An `@` after the host is most likely the end of a password with a slash in it, which messages would then show.
  const url = /^[^:]+:\/\//.test(address) && URL.canParse(address) ? new URL(address) : undefined;
  if (!url || (!url.protocol.endsWith("file:") && `${url.pathname}${url.hash}`.includes("@"))) throw invalid();
  try {
    const folder = folderOf(url);
    return folder && !isGit(url) ? pathToFileURL(resolve(folder)) : url;
  } catch {
    throw invalid();
  }
}

/** The address without credentials: safe to print, and to commit. */
export function publicAddress(url: URL): string {
  if (url.protocol === "file:") return fileURLToPath(url);
  const safe = [...url.searchParams].filter(([name]) => !CREDENTIAL.test(name));
  const encoded = (value: string): string => value.replace(USER_INFO, "$1").replace(/[%&#+\s]/g, encodeURIComponent);
  const query = safe.map(([name, value]) => `${name}=${encoded(value)}`).join("&");
  return `${isGit(url) ? gitPlace(url) : `${url.protocol}//${url.host}${url.pathname}`}${query && `?${query}`}`;
}

export function hasCredentials(url: URL): boolean {
  const inQuery = [...url.searchParams].some(([name, value]) => CREDENTIAL.test(name) || USER_INFO.test(value));
  return Boolean((url.username && !isOverSsh(url)) || url.password) || inQuery;
}

/** The folder on this machine that an address names, if it names one. */
export function folderOf(url: URL): string | undefined {
  const isLocal = url.protocol === "file:" || (url.protocol === "git+file:" && url.host === "");
  return isLocal ? fileURLToPath(url.href.replace(/^git\+/, "")) : undefined;
}

function placeOf(url: URL): string {
  let path = folderOf(url);
  if (path === undefined) {
    const [endpoint, prefix] = ["endpoint", "prefix"].map(
      (name) => url.searchParams.get(name)?.replace(/\/+$/, "") ?? "",
    );
    const inside = url.protocol.startsWith("redis") ? url.pathname.replace(/^\/0(?=$|\/)/, "") : url.pathname;
    return `${endpoint} ${url.host.toLowerCase().replace(/:6379$/, "")} ${prefix} ${inside.replace(/\/+$/, "")}/`;
  }
  try {
    path = realpathSync.native(path);
  } catch {
    // A folder that is not there has no other name.
  }
  return `${pathToFileURL(path).href}/`;
}

function isSameRepository(...urls: [URL, URL]): boolean {
  const [a, b] = urls.map((url) => repositoryPath(folderOf(url) ? placeOf(url) : `${url.hostname}/${url.pathname}`));
  return a === b;
}

/** Whether `url` is `earlier` again, perhaps with the endpoint that it left open. */
export function isSamePlace(url: URL, earlier: URL): boolean {
  if (isGit(url) && isGit(earlier)) {
    return isSameRepository(url, earlier) && url.searchParams.get("ref") === earlier.searchParams.get("ref");
  }
  const compared = new URL(url);
  if (!earlier.searchParams.has("endpoint")) compared.searchParams.delete("endpoint");
  return placeOf(compared) === placeOf(earlier);
}

/** Whether whoever can read `outer` can read `inner`, as far as the addresses show. */
export function liesWithin(inner: URL, outer: URL): boolean {
  if (isGit(inner) && isGit(outer)) {
    // A host has aliases, so an owner and a name are enough.
    const path = repositoryPath(inner.pathname);
    return isSameRepository(inner, outer) || (path.includes("/") && path === repositoryPath(outer.pathname));
  }
  return placeOf(inner).startsWith(placeOf(outer));
}
