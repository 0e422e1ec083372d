export { type SlimOptions, slimPlanner } from "./planner.ts";
export { slimmer } from "./slimmer.ts";
export { type SlimSummary, summaryOf } from "./summary.ts";
