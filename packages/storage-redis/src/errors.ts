import { explainNetwork, isConnectionLost, messageOf, without } from "@cpr-memory/core/kit";
import type { Address } from "./address.ts";
import { NEWER_LAYOUT } from "./scripts.ts";

/** The server's own refusal, as opposed to a failure to reach it. */
export function isReply(error: unknown): boolean {
  return error instanceof Error && error.name === "ReplyError";
}

/** `ASK` and `TRYAGAIN` last while a slot moves between nodes, which is brief for a store's few keys. */
export function isTemporary(error: unknown): boolean {
  return /^(MOVED|ASK|TRYAGAIN|CLUSTERDOWN|MASTERDOWN|LOADING|BUSY) /.test(messageOf(error));
}

export function isDisconnected(error: unknown): boolean {
  return isConnectionLost(error) || messageOf(error) === "Connection is closed.";
}

export function explain(error: unknown, address: Address): string {
  const message = messageOf(error);
  const said = without([address.password], message).replace(/ script: .*/s, "");
  const causes: [RegExp, string][] = [
    // The second is how Redis refuses a long command before a sign-in.
    [
      /^NOAUTH|unauthenticated (multi)?bulk length/,
      "it needs credentials. Put them in the URL, as user:password@host or :password@host.",
    ],
    [/^WRONGPASS|invalid password/, "it refused the credentials. Check the user name and the password."],
    [
      /^NOPERM|ACL failure|user executing the script/,
      `the user lacks a permission (${said}). Grant the keys ~{${address.prefix}}:* and the commands in docs/remotes.md.`,
    ],
    [/DB index is out of range/, `it has no database ${address.database}. Check the number in the URL.`],
    [/SELECT is not allowed/, "a cluster has only database 0. Take the number out of the URL."],
    [/\bOOM /, "it is out of memory. Raise maxmemory."],
    [/max single record size/, "a part of the store has reached the service's limit on a record. Raise that limit."],
    [new RegExp(NEWER_LAYOUT), "a later cpr has rearranged it. Update cpr. Nothing was changed."],
    [/\bREADONLY /, "it is a read-only replica. Use the primary's address."],
    [/\bWRONGTYPE /, `something else uses the keys {${address.prefix}}:*. Choose another ?prefix= in the URL.`],
    [/^Protocol error|^Unknown RESP type/i, "what answers there is not Redis. Check the address and the port."],
  ];
  const known = explainNetwork(error) ?? causes.find(([pattern]) => pattern.test(message))?.[1];
  if (known) return known;
  if (!isDisconnected(error)) return said;
  return `the connection was closed. Check your network, and whether this port needs ${address.tls ? "redis" : "rediss"}://.`;
}
