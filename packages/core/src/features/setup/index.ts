export { Installer, installer, type SetupOptions, type ShownChange } from "./installer.ts";
export { memoryFolder } from "./memory-folder.ts";
export { renewal } from "./renewal.ts";
export { readStatusInput } from "./status-input.ts";
