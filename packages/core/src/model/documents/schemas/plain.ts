import type { DocumentSchema } from "../schema.ts";

/** A file that no schema owns. */
export const plainSchema: DocumentSchema = { name: "markdown", paths: [], tier: "L2", split: () => [] };

/** Conversation text. */
export const rawSchema: DocumentSchema = { name: "raw", paths: ["raw/**"], tier: "L3", split: () => [] };

/** What tidying moved out of the way, and anything else kept in the vault. */
export const archiveSchema: DocumentSchema = {
  name: "archive",
  paths: ["vault/**", "archive/**"],
  tier: "L3",
  split: () => [],
};
