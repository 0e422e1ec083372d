import type { DocumentSchema } from "../schema.ts";
import { everyBlock } from "../split.ts";

export const SCRATCH_SECTIONS = {
  note: "Quick Notes",
  exploring: "Current Exploration",
  hypothesis: "Hypothesis",
  evidence: "Evidence",
  next: "Next Steps",
  debug: "Debug Log",
} as const;
export type ScratchKind = keyof typeof SCRATCH_SECTIONS;

export const scratchpadSchema: DocumentSchema = {
  name: "scratchpad",
  paths: ["scratchpad.md"],
  tier: "L2",
  split: (outline) => everyBlock(outline, "scratch"),
};
