import { decodePart, invalidUrl, optionsOf } from "@cpr-memory/core/kit";

const FORM = "redis[s]://[user:password@]host[:port][/database][?prefix=name], with the password percent-encoded.";

export interface Node {
  host: string;
  port: number;
}

export interface Address extends Node {
  /** The URL without its credentials. */
  name: string;
  tls: boolean;
  username: string | undefined;
  password: string | undefined;
  database: number;
  prefix: string;
}

export function parseAddress(url: URL): Address {
  const { prefix } = optionsOf(url, ["prefix"], FORM);
  const database = /^\/?(\d{0,9})\/?$/.exec(url.pathname)?.[1];
  if (!url.hostname) throw invalidUrl("has no host", FORM);
  if (database === undefined) throw invalidUrl("has a path that is not a database number", FORM);
  if (url.username && !url.password)
    throw invalidUrl('has a user but no password (for a password alone, ":" first)', FORM);
  if (prefix && !/^[\w.:/-]{1,200}$/.test(prefix)) {
    throw invalidUrl('has a prefix with other characters than letters, digits and ".:/_-"', FORM);
  }
  return {
    name: `${url.protocol}//${url.host}${url.pathname}${prefix ? `?prefix=${prefix}` : ""}`,
    host: url.hostname.replace(/^\[|\]$/g, ""),
    port: Number(url.port || 6379),
    tls: url.protocol === "rediss:",
    username: decodePart(url.username, FORM) || undefined,
    password: decodePart(url.password, FORM) || undefined,
    database: Number(database),
    prefix: prefix ?? "cpr",
  };
}
