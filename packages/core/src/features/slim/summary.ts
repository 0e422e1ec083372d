import { percentSaved } from "../../model/tokens/report.ts";
import type { SlimPlan } from "./plan.ts";
/** A plan in figures, without its texts. */
export interface SlimSummary extends Pick<SlimPlan, "path" | "kept" | "keptLines" | "movedOrders" | "tokens"> {
  encoding: string;
  changed: boolean;
  written: boolean;
  topics: { path: string; sections: string[]; tokens: number; pointer: string }[];
  /** In percent: by moving, by shorthand on what stays, and both together. */
  savings: { tiering: number; shorthand: number; total: number };
}

export function summaryOf(plan: SlimPlan, encoding: string, write: boolean): SlimSummary {
  const { path, kept, keptLines, movedOrders, tokens } = plan;
  const changed = plan.text !== plan.original;
  const savings = {
    tiering: percentSaved(tokens.before, tokens.afterMoving),
    shorthand: percentSaved(tokens.afterMoving, tokens.after),
    total: percentSaved(tokens.before, tokens.after),
  };
  const topics = plan.topics.map(({ text: _, ...topic }) => topic);
  return { path, encoding, changed, written: changed && write, topics, kept, keptLines, movedOrders, tokens, savings };
}
