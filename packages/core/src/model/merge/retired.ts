import { createHash } from "node:crypto";
import { parseDocument } from "../documents/document.ts";
import type { DocumentSchema } from "../documents/schema.ts";
import { piecesOf } from "./pieces.ts";

/** What history remembers of a version of an entry once the version itself is gone. */
export function versionHash(text: string): string {
  return createHash("sha256").update(text).digest("base64url").slice(0, 10);
}

/** The hashes of the versions that an edit replaced or deleted. */
export function retiredBy(schema: DocumentSchema, before: string, after = ""): string[] {
  // Logs grow at every turn, and parsing them each time would be most of a sync's work.
  if (before === after || (schema.tier === "L3" && after.startsWith(before))) return [];
  const versions = (text: string): Set<string> =>
    new Set(piecesOf(parseDocument(schema, text)).map((piece) => piece.text));
  const kept = versions(after);
  return [...versions(before)].filter((text) => !kept.has(text)).map(versionHash);
}

/** Those of these hashes that are of no version in the text. */
export function absentFrom(schema: DocumentSchema, text: string, versions: string[] = []): string[] {
  if (versions.length === 0) return [];
  const present = new Set(piecesOf(parseDocument(schema, text)).map((piece) => versionHash(piece.text)));
  return versions.filter((version) => !present.has(version));
}
