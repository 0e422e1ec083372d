import { code, leadingCode } from "./markdown.ts";

/** The last time that a session ran a command. */
export interface Run {
  command: string;
  /** From the project's root. */
  folder: string;
  passed: boolean;
  /** Milliseconds since 1970. */
  time: number;
}

export function formatRun({ command, folder, passed, time }: Run): string {
  const place = folder === "." ? "" : ` in ${code(folder)}`;
  return `${code(command)} ${passed ? "passed" : "failed"} at ${new Date(time).toISOString().slice(0, 19)}Z${place}`;
}

export function parseRun(item: string): Run | undefined {
  const { code: command = "", rest = "" } = leadingCode(item) ?? {};
  const [, outcome, at = "", place = ""] = /^ (passed|failed) at (\S+)(?: in (.+))?$/.exec(rest) ?? [];
  const time = Date.parse(at);
  if (Number.isNaN(time)) return undefined;
  return { command, folder: leadingCode(place)?.code ?? ".", passed: outcome === "passed", time };
}
