import { FIELDS } from "../../session-log/log-layout.ts";
import type { DocumentSchema } from "../schema.ts";
import { headingSections } from "../split.ts";

/** For editing, merging and search, each section is an entry. `parseSessionLog` gives what the sections mean. */
export const sessionSchema: DocumentSchema = {
  name: "session",
  paths: ["sessions/*.md", "vault/sessions/*.md"],
  tier: "L3",
  fields: Object.values(FIELDS).flat(),
  split: (outline) => headingSections(outline, "section", 2),
};
