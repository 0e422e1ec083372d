export { SCRATCHPAD_FATES, type TidyOptions } from "./plan.ts";
export { type RecapResult, recapper } from "./recapper.ts";
export { type TidyResult, tidier } from "./tidier.ts";
