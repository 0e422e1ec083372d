export { reportPage } from "./page.ts";
export { sharedOnly } from "./shared-files.ts";
