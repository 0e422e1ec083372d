import type { Entry } from "../document.ts";
import type { Section } from "../edit.ts";
import type { DocumentSchema } from "../schema.ts";
import { everyBlock } from "../split.ts";

export const PINNED: Section = { name: "Pinned", pattern: /\bpinned\b/i };
export const REMEMBERED: Section = { name: "I Remember", pattern: /^i remember/i };

export const memorySchema: DocumentSchema = {
  name: "memory",
  paths: ["MEMORY.md"],
  tier: "L1",
  maxLines: 100,
  split: (outline) => everyBlock(outline, "fact"),
};

export const profileSchema: DocumentSchema = { ...memorySchema, name: "profile", paths: ["PROFILE.md"] };

export const topicSchema: DocumentSchema = {
  ...memorySchema,
  name: "topic",
  paths: ["topics/**/*.md"],
  tier: "L2",
  maxLines: 200,
};

/** A pinned entry is the last to leave the brief. */
export function isPinned({ section, title }: Entry): boolean {
  const marked = /\(pinned\)|\[pinned\]|📌|\(protected\)/i;
  return (
    marked.test(title) ||
    section.some((heading) => marked.test(heading) || /\bpinned\b|\bcritical rules\b/i.test(heading))
  );
}
