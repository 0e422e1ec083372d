import type { DocumentSchema } from "../schema.ts";
import { listItems } from "../split.ts";

/** What was forgotten and what was reviewed. Each record is an entry, so that a merge keeps those of two machines. */
export const correctionsSchema: DocumentSchema = {
  name: "corrections",
  paths: ["forgotten.md", "reviewed.md"],
  tier: "L3",
  split: (outline) => listItems(outline, "correction"),
};
