import { FIELDS } from "../../session-log/log-layout.ts";
import type { DocumentSchema } from "../schema.ts";
import { headingSections, listItems } from "../split.ts";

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

export const eventsSchema: DocumentSchema = {
  name: "events",
  paths: ["events/*.md", "vault/events/*.md"],
  tier: "L3",
  split: (outline) => listItems(outline, "event"),
};

/** For editing, merging and search, each section is an entry. `parseSessionLog` gives what the sections mean. */
export const sessionSchema: DocumentSchema = {
  name: "session",
  paths: ["sessions/*.md", "vault/sessions/*.md"],
  tier: "L3",
  fields: Object.values(FIELDS).flat(),
  split: (outline) => headingSections(outline, "section", 2),
};
