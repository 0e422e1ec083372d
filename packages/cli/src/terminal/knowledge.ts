import type { Proposal } from "@cpr-memory/core/features/knowledge";
import {
  counted,
  describeStats,
  type Failure,
  fieldsOf,
  type Pattern,
  type Space,
  type Stats,
  statsOf,
} from "@cpr-memory/core/kit";
import type { Filed, MemoryFiles } from "@cpr-memory/core/workspace";

type Place = { id: string; domain: string; space: Space; path: string; line: number };

/** An entry as `--json` prints it. */
export type KnowledgeView = Place & ((Omit<Pattern, "stated" | "lastUsed"> & Stats) | (Failure & { times: number }));

export function viewOf({ entry, file, ...item }: Filed, files: MemoryFiles): KnowledgeView {
  const place = { space: file.space, path: files.label(file), line: entry.from + 1 };
  if (item.kind === "pattern") {
    const { stated: _, ...pattern } = item;
    return { ...pattern, ...place, ...statsOf(item) };
  }
  const firstIsListed = item.uses.some(({ time }) => time.startsWith(item.date ?? ""));
  return { ...item, ...place, times: item.uses.length + Number(!firstIsListed) };
}

export function describeKnowledge(view: KnowledgeView): string {
  const [standing, fields] =
    view.kind === "pattern"
      ? [describeStats(view), fieldsOf({ ...view, lastUsed: view.lastUsed ?? undefined })]
      : [`failed ${counted(view.times, "time")}`, fieldsOf(view)];
  const details = Object.entries(fields).map(([name, value]) => `  ${name}: ${value}`);
  return [`${view.name} [${view.domain}]: ${standing}`, ...details, `  ${view.path}:${view.line} (${view.id})`].join(
    "\n",
  );
}

export function listProposals(proposals: Proposal[]): string {
  return proposals.map(({ id, text, sessions }) => `  ${id}  ${text} (${sessions} sessions)`).join("\n");
}

/** `text`, and below it the failures that are proposed for MEMORY.md. */
export function withProposals(text: string, proposals: Proposal[]): string {
  if (proposals.length === 0) return text;
  return `${text}\n\nProposed for MEMORY.md:\n${listProposals(proposals)}\nRun \`cpr knowledge promote\` to add them.`;
}
