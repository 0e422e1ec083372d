const FIRST_WITH_TOOL_HOOKS = "2.1.118";

/** Such a client takes an `mcp_tool` hook for a mistake, and skips the whole file that holds it. */
export function lacksToolHooks(version: string): boolean {
  return /^\d+\.\d+\.\d+/.test(version) && version.localeCompare(FIRST_WITH_TOOL_HOOKS, "en", { numeric: true }) < 0;
}
