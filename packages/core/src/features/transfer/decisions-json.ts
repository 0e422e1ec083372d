import { toMinute } from "../../base/time.ts";
import { oneLine } from "../../base/wording.ts";
import { formatDecision } from "../../model/edits/decisions.ts";

type Json = Record<string, unknown>;

const FIELD_NAMES: Record<string, string> = { related_documents: "Related", id: "Source Id" };

/** Any value in words, so that no field is lost whatever its shape. */
function inWords(value: unknown): string {
  if (Array.isArray(value))
    return value
      .map(inWords)
      .filter(Boolean)
      .join(value.every((each) => typeof each === "string") ? ", " : "\n");
  if (typeof value !== "object" || value === null) return value == null ? "" : String(value);
  const { option, rejected_reason: reason } = value as Json;
  if (option) return reason ? `${option} (${reason})` : String(option);
  const said = Object.entries(value).map(([name, inner]) => [name.replaceAll("_", " "), inWords(inner)]);
  return said.flatMap(([name, text]) => (text ? `${name}: ${text}` : [])).join("; ");
}

export function isDecisionList(data: unknown): data is { decisions: Json[] } {
  const { decisions } = (data ?? {}) as Json;
  return Array.isArray(decisions) && decisions.every((each) => typeof each === "object" && each !== null);
}

/** context-persistence's `decisions.json`, as the text of a DECISIONS.log. */
export function decisionLog({ decisions }: { decisions: Json[] }): string {
  const titleOf = (decision: Json): string => oneLine(inWords(decision.decision ?? decision.title ?? decision.id));
  const records = decisions.map((record) => {
    const { decision: _decision, title: _title, timestamp, date, id, supersedes, ...rest } = record;
    const replaced = [supersedes ?? []]
      .flat()
      .map((named) => decisions.find((each) => each.id === named) ?? { id: named });
    const fields = Object.entries({ ...rest, supersedes: replaced.map(titleOf).join("\n"), id }).map(([key, value]) => [
      FIELD_NAMES[key] ?? key.replace(/(?:^|_)(.)/g, (_, letter, at) => `${at ? " " : ""}${letter.toUpperCase()}`),
      inWords(value),
    ]);
    const written = inWords(timestamp ?? date);
    const time = /^\d{4}-\d\d-\d\d/.test(written) ? toMinute(written).replace(/Z$/, "+00:00") : "0000-00-00";
    return formatDecision({ title: titleOf(record), time, fields: Object.fromEntries(fields) });
  });
  return `# Decisions\n\n${records.join("\n\n")}\n`;
}
