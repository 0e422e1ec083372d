export { CHOICES, parseChoices } from "./curated.ts";
export type { WrittenLog } from "./log-writer.ts";
