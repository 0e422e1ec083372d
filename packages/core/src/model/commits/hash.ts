import { hash } from "node:crypto";

/** The first 128 bits of SHA-256, in hex. */
export function hashOf(data: string | Uint8Array): string {
  return hash("sha256", data).slice(0, 32);
}

/** Stands for a path where the name must not outlive the file. */
export function pathHash(path: string): string {
  return hashOf(path).slice(0, 16);
}

/** A value as one line of JSON after its hash, so that damage shows. */
export function sealed(value: object): string {
  const json = JSON.stringify(value);
  return `${hashOf(json)} ${json}`;
}

/** Undefined if the line is damaged. */
export function unsealed(line: Buffer | string): object | undefined {
  const json = typeof line === "string" ? line.slice(33) : line.subarray(33);
  const head = typeof line === "string" ? line.slice(0, 33) : line.toString("latin1", 0, 33);
  return head === `${hashOf(json)} ` ? JSON.parse(json.toString()) : undefined;
}
