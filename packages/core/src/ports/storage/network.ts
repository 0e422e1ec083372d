import { CprError, codeOf, messageOf } from "../../base/errors.ts";

// What the adapters for servers share: reading a URL's options, and telling network failures apart.

const WRONG_ADDRESS: Record<string, string> = {
  ECONNREFUSED: "the connection was refused. Check the address and the port, and that the server is running.",
  ENOTFOUND: "the host name was not found. Check the address, and that you are online.",
  EAI_AGAIN: "the host name could not be looked up. Check that you are online.",
  EHOSTUNREACH: "the host cannot be reached. Check the address and your network.",
  ENETUNREACH: "the network cannot be reached. Check that you are online.",
  ETIMEDOUT: "the connection timed out. Check the address and your network.",
  ERR_TLS_CERT_ALTNAME_INVALID: "the server's certificate is for another host name. Check the address.",
};

/** A connection that was made and then lost, which is worth another try. */
export function isConnectionLost(error: unknown): boolean {
  return ["ECONNRESET", "ECONNABORTED", "EPIPE"].includes(codeOf(error) ?? "");
}

/** Undefined when the cause is not the network. */
export function explainNetwork(error: unknown): string | undefined {
  const code = String(codeOf(error));
  if (/^(EPROTO|ERR_SSL_.*)$/.test(code)) return "the TLS handshake failed. Check that this address and port use TLS.";
  if (/CERT_(HAS_EXPIRED|NOT_YET_VALID)/.test(code)) {
    return "the server's certificate is out of date. Renew it, or check this machine's clock.";
  }
  if (/SELF_SIGNED|^UNABLE_TO_(VERIFY|GET_ISSUER)/.test(code)) {
    return `the server's certificate is not trusted (${messageOf(error)}). For a private authority, set NODE_EXTRA_CA_CERTS.`;
  }
  return WRONG_ADDRESS[code];
}

/** Never quotes the URL: a password with an unescaped `/`, `?` or `#` ends up in any part of it. */
export function invalidUrl(problem: string, form: string): CprError {
  return new CprError(`The remote's URL ${problem}. The form is ${form}`);
}

/** A misspelt option would silently select another store, so unknown ones are refused. */
export function optionsOf<Name extends string>(url: URL, names: Name[], form: string): Partial<Record<Name, string>> {
  const given = [...url.searchParams];
  if (url.hash) throw invalidUrl('holds a "#", which must be written as %23', form);
  if (given.some(([name]) => !names.includes(name as Name))) throw invalidUrl("has an unknown option", form);
  if (given.some(([, value]) => value === "")) throw invalidUrl("has an option without a value", form);
  return Object.fromEntries(given) as Partial<Record<Name, string>>;
}

export function decodePart(part: string, form: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    throw invalidUrl('holds a "%", which must be written as %25', form);
  }
}

/** Servers quote what they were sent. */
export function without(secrets: (string | undefined)[], message: string): string {
  return secrets.reduce<string>((text, secret) => (secret ? text.replaceAll(secret, "***") : text), message);
}
