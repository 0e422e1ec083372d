import { oneLine } from "../../base/wording.ts";
import { hanging } from "../documents/edit.ts";
import type { StatedRate } from "../documents/schemas/knowledge.ts";
import type { Failure, Pattern, Use } from "./entries.ts";

export type Described = Omit<Pattern, "uses"> | Omit<Failure, "uses">;

const quoted = (text: string | undefined): string | undefined => text && `"${text}"`;
const percentOf = ({ percent }: StatedRate): string => `${Number(percent.toFixed(1))}%`;
const countOf = ({ percent, attempts }: StatedRate): string | undefined =>
  attempts ? `${Math.round((percent * attempts) / 100)}/${attempts}` : undefined;

function formatRate(rate: StatedRate): string {
  return rate.attempts ? `${percentOf(rate)} (${countOf(rate)} attempts)` : percentOf(rate);
}

/** The fields that have a value, by the names that they are written with. */
export function fieldsOf(item: Described): Record<string, string> {
  const fields =
    item.kind === "pattern"
      ? {
          Prompt: quoted(item.prompt),
          Context: item.context,
          Gotcha: item.gotcha,
          "Last Used": item.lastUsed,
          "Success Rate": item.stated && formatRate(item.stated),
        }
      : {
          Problem: item.problem,
          "Time Wasted": item.timeWasted,
          "Better Approach": quoted(item.solution),
          Context: item.context,
          Date: item.date,
        };
  return Object.fromEntries(
    Object.entries(fields).flatMap(([name, value]) => (value ? [[name, contained(value)]] : [])),
  );
}

/** A value with no blank line, and indented so far that no line of it can start a heading, a fence or a field. */
function contained(value: string): string {
  const lines = value.split("\n").filter((line) => line.trim());
  return hanging(lines.join("\n"), "    ");
}

/** An entry without its stamp and its uses. The text must be redacted already. */
export function formatKnowledge(item: Described): string {
  const name = oneLine(item.name);
  const fields = Object.entries(fieldsOf(item)).map(([field, value]) => `**${field}**: ${value}`);
  return [`### ${item.kind === "failure" ? `❌ "${name}"` : name}`, ...fields].join("\n");
}

/** A use's line, without its stamp. */
export function formatUse({ time, success, stated, session, note }: Use): string {
  const parts = [
    success ? "success" : "failure",
    stated && `rate ${countOf(stated) ?? percentOf(stated)}`,
    session && `session ${session}`,
  ];
  return `- ${time} ${parts.filter(Boolean).join(", ")}${note ? `: ${oneLine(note)}` : ""}`;
}

/** What a domain's file starts as. */
export function knowledgeTemplate(kind: Described["kind"], domain: string): string {
  return `# ${domain.replace(/^./, (letter) => letter.toUpperCase())} ${kind === "pattern" ? "Patterns" : "Failures"}\n`;
}
