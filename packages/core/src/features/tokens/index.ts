export type { CheckedReport, Limits } from "./gate.ts";
