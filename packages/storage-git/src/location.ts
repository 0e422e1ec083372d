import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { realPath, repositoryPath } from "@cpr-memory/core/kit";

/** A repository's address as git takes it, in parts. */
export interface Location {
  /** As git is given it. It may hold a password. */
  text: string;
  /** For messages. */
  shown: string;
  /** `file`, `ssh`, `http`, `https`, `git`, or the name of a remote helper. */
  transport: string;
  host: string;
  path: string;
  secrets: string[];
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** A relative path is taken from `from`. */
export function locate(text: string, from: string): Location {
  const url = /^(?:\w+::)?([a-z][a-z\d+.-]*):\/\/(?:([^/]*)@)?(\[.*?\]|[^/:]*)(?::\d*)?(.*)$/is.exec(text);
  const scp = /^(?:[^/@]*@)?(\[.*?\]|[^/\\:]{2,}):(.*)$/s.exec(text);
  if (url && url[1] !== "file") {
    const [, scheme = "", user, host = "", path = ""] = url;
    const transport = scheme.includes("ssh") ? "ssh" : scheme.toLowerCase();
    // A token often stands where the user's name would.
    const secret = transport === "ssh" ? undefined : user?.replace(/^[^:]*:/, "");
    const shown = secret === undefined ? text : text.replace(`${user}@`, "");
    const secrets = secret ? [secret, decoded(secret)] : [];
    return { text, shown, transport, host: host.toLowerCase(), path: decoded(path), secrets };
  }
  if (!url && scp) {
    const [, host = "", path = ""] = scp;
    const transport = path.startsWith(":") ? host : "ssh";
    return { text, shown: text, transport, host: host.toLowerCase(), path, secrets: [] };
  }
  const path = resolve(from, url ? fileURLToPath(text) : text);
  return { text: path, shown: path, transport: "file", host: "", path, secrets: [] };
}

/** The same for most spellings of one repository. */
export function identityOf({ transport, host, path }: Location): string {
  if (transport !== "file") return `${host}/${repositoryPath(path)}`;
  return `/${repositoryPath(realPath([path, `${path}.git`].find(existsSync) ?? path).replaceAll("\\", "/"))}`;
}

/** Errs towards yes: a host has aliases, and its ssh and web addresses may start at different folders. */
export function mayBeSame(a: Location, b: Location): boolean {
  if (a.transport === "file" || b.transport === "file") return identityOf(a) === identityOf(b);
  const [first, second] = [`/${repositoryPath(a.path)}`, `/${repositoryPath(b.path)}`];
  if (a.host === b.host) return first.endsWith(second) || second.endsWith(first);
  return first === second && first.lastIndexOf("/") > 0;
}
