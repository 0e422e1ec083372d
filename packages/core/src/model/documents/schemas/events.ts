import type { DocumentSchema } from "../schema.ts";
import { listItems } from "../split.ts";

export const eventsSchema: DocumentSchema = {
  name: "events",
  paths: ["events/*.md", "vault/events/*.md"],
  tier: "L3",
  split: (outline) => listItems(outline, "event"),
};
