export { CATEGORIES } from "./learnings.ts";
export { type PreserveResult, preserver, type SectionMove } from "./preserver.ts";
