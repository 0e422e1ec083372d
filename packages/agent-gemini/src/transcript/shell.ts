/** The lines that the client puts under a command's output, in their order. Any may be absent. */
const TRAILER = /^(?:Error|Exit Code|Signal|Background PIDs|Process Group PGID): /;

export interface ShellResult {
  output: string;
  failed: boolean;
}

/** How a command ended, read from what the model was told. Undefined if it was stopped or is still running. */
export function shellResult(told: string): ShellResult | undefined {
  const whole = told.replace(/^(?:Output too large\. [^\n]*\n)?(?:<untrusted_context[^>]*>\n)?/, "");
  const end = whole.lastIndexOf("\n</untrusted_context>");
  const body = (end < 0 ? whole : whole.slice(0, end)).trimEnd();
  if (/^Command (?:moved to background|is running in background|was cancelled by user)/.test(body)) return undefined;
  let rest = body;
  const trailer = new Map<string, string>();
  // The status of a call is "success" whatever the command's exit code, which is only in these lines.
  while (!trailer.has("Error")) {
    const newline = rest.lastIndexOf("\n");
    const last = rest.slice(newline + 1);
    if (!TRAILER.test(last)) break;
    const [name = "", value = ""] = last.split(": ", 2);
    if (trailer.has(name) || (name === "Error" && value !== "(none)")) break;
    trailer.set(name, value);
    rest = rest.slice(0, Math.max(0, newline));
  }
  const says = (name: string): boolean => !["0", "(none)"].includes(trailer.get(name) ?? "0");
  // Older clients begin with the command and its folder.
  const output = rest.replace(/^(?:Command: .*?\nDirectory: [^\n]*\n)?Output: (?:\(empty\)$)?/s, "");
  return {
    output,
    failed: says("Exit Code") || says("Signal") || body.startsWith("Command was automatically cancelled"),
  };
}
