import { BlockList, isIP } from "node:net";
import type { Environment } from "@cpr-memory/core";

/** A failure to get through the proxy, whose message is ready to be shown. */
export class ProxyError extends Error {
  constructor(
    message: string,
    readonly mayPass: boolean = false,
  ) {
    super(message);
  }
}

export interface HttpProxy {
  url: URL;
  /** For messages, so it holds no password. */
  name: string;
}

const unbracketed = (host: string): string => host.replace(/^\[|\]$/g, "");
const familyOf = (address: string): "ipv4" | "ipv6" => (isIP(address) === 6 ? "ipv6" : "ipv4");

/** The proxy that the environment names for a request to `target`. As in curl, the lower-case variables win. */
export function proxyFor(target: URL, env: Environment): HttpProxy | undefined {
  const lower = `${target.protocol.slice(0, -1)}_proxy`;
  const variable = env[lower] ? lower : lower.toUpperCase();
  const text = env[variable]?.trim();
  const exempt = (env.no_proxy || env.NO_PROXY || "").toLowerCase().split(/[\s,]+/);
  if (!text || exempt.some((entry) => covers(entry, target))) return undefined;
  const url = URL.parse(text.includes("://") ? text : `http://${text}`);
  // A password with an unescaped "/", "?" or "#" moves the "@" out of place, and a part of it would pass for the host.
  if (!url || !/^https?:$/.test(url.protocol) || `${url.pathname}${url.search}${url.hash}`.includes("@")) {
    throw new ProxyError(
      `$${variable} is not an HTTP proxy's address. The form is http[s]://[user:password@]host:port, with the password percent-encoded.`,
    );
  }
  return { url, name: `the proxy ${url.host} ($${variable})` };
}

/** To end a message with, where the fault may be the proxy's as well as the server's. */
export function viaNotice(proxy: HttpProxy | undefined): string {
  return proxy ? ` Requests go through ${proxy.name}, unless $NO_PROXY names the host.` : "";
}

/** Whether an entry of NO_PROXY is `*`, a range that holds the target, or its host or a domain above it. */
function covers(entry: string, target: URL): boolean {
  const host = unbracketed(target.hostname);
  const [, network = "", bits] = /^(.+)\/(\d+)$/.exec(entry) ?? [];
  if (isIP(network) && Number(bits) <= (isIP(network) === 6 ? 128 : 32)) {
    const range = new BlockList();
    range.addSubnet(network, Number(bits), familyOf(network));
    return range.check(host, familyOf(host));
  }
  const [, name = entry, port] = (!isIP(entry) && /^(.+):(\d+)$/.exec(entry)) || [];
  if (port && port !== (target.port || (target.protocol === "https:" ? "443" : "80"))) return false;
  const domain = unbracketed(name).replace(/^\*?\./, "");
  return name === "*" || host === domain || (!isIP(host) && domain !== "" && host.endsWith(`.${domain}`));
}
