import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import type { Key } from "./key.ts";

const OBJECT_VERSION = 1;
const MAGIC = Buffer.from([...Buffer.from("cpr"), OBJECT_VERSION]);
const KEY_ID_END = 13;
const NONCE_END = 25;
const TAG_BYTES = 16;

/** What is stored under `name`. Encryption binds the bytes to that name. */
export function wrap(payload: Uint8Array, name: string, key: Key | undefined): Buffer {
  if (!key) return Buffer.concat([MAGIC, Buffer.of(0), payload]);
  const nonce = randomBytes(NONCE_END - KEY_ID_END);
  const cipher = createCipheriv("aes-256-gcm", key.secret, nonce).setAAD(Buffer.from(name));
  const header = [MAGIC, Buffer.of(1), Buffer.from(key.id, "hex"), nonce];
  return Buffer.concat([...header, cipher.update(payload), cipher.final(), cipher.getAuthTag()]);
}

/** The id of the key that an object was written with, null for none, or undefined if it is not one of cpr's. */
export function keyIdOf(stored: Uint8Array): string | null | undefined {
  if (!MAGIC.equals(stored.subarray(0, MAGIC.length))) return undefined;
  if (stored[MAGIC.length] === 0) return null;
  return stored.length < NONCE_END + TAG_BYTES
    ? undefined
    : Buffer.from(stored.subarray(5, KEY_ID_END)).toString("hex");
}

/** Undefined for an object that is damaged or was not written with this key. */
export function unwrap(stored: Uint8Array, name: string, key: Key | undefined): Buffer | undefined {
  if (keyIdOf(stored) !== (key?.id ?? null)) return undefined;
  if (!key) return Buffer.from(stored.subarray(MAGIC.length + 1));
  const decipher = createDecipheriv("aes-256-gcm", key.secret, stored.subarray(KEY_ID_END, NONCE_END));
  decipher.setAAD(Buffer.from(name)).setAuthTag(stored.subarray(-TAG_BYTES));
  try {
    return Buffer.concat([decipher.update(stored.subarray(NONCE_END, -TAG_BYTES)), decipher.final()]);
  } catch {
    return undefined;
  }
}
