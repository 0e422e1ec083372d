import { createHmac, hkdfSync, randomBytes } from "node:crypto";
import { CprError } from "../../base/errors.ts";

const PREFIX = "cprkey1_";

export interface Key {
  /** Tells keys apart, and reveals nothing of them. */
  id: string;
  secret: Buffer;
  signer: Buffer;
}

export function newKey(): string {
  return PREFIX + randomBytes(32).toString("hex");
}

/** `source` says where the text came from, for the error. */
export function parseKey(text: string, source: string): Key {
  const material = new RegExp(`^${PREFIX}([\\da-f]{64})$`).exec(text.trim())?.[1];
  if (!material) {
    throw new CprError(`${source} is not a key made by \`cpr key\`: that is "${PREFIX}" and 64 hexadecimal digits.`);
  }
  const derive = (use: string, length: number): Buffer =>
    Buffer.from(hkdfSync("sha256", Buffer.from(material, "hex"), "", use, length));
  const id = derive("cpr key id", 8).toString("hex");
  return { id, secret: derive("cpr objects", 32), signer: derive("cpr markers", 32) };
}

/** The name with a signature after it, so that a listing alone shows that a holder of this key wrote it. */
export function signed(name: string, key: Key): string {
  return `${name}.${createHmac("sha256", key.signer).update(name).digest("hex").slice(0, 32)}`;
}
