import { createHash } from "node:crypto";

/** The first 128 bits of SHA-256, in hex. */
export function hashOf(data: string | Uint8Array): string {
  return createHash("sha256").update(data).digest("hex").slice(0, 32);
}

/** Stands for a path where the name must not outlive the file. */
export function pathHash(path: string): string {
  return hashOf(path).slice(0, 16);
}
