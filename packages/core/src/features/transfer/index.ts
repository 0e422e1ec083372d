export { EXPORT_MARK } from "./export-format.ts";
export { exporter } from "./exporter.ts";
export type { ImportResult } from "./importer.ts";
export { Imports, imports } from "./imports.ts";
