const quiet = (): void => {};

/** Without a logger the SDK writes its advice to stderr. */
export const QUIET: Record<"debug" | "info" | "warn" | "error", () => void> = {
  debug: quiet,
  info: quiet,
  warn: quiet,
  error: quiet,
};
