import { UsageError } from "../../base/errors.ts";
import { type SessionLog, sessionLog } from "../../model/session-log/log.ts";
import { sectionKey } from "../../model/session-log/log-layout.ts";
import { parseSessionLog } from "../../model/session-log/log-parse.ts";
import { textOf } from "../../workspace/archive/moves.ts";
import { closedOutline } from "../../workspace/archive/supplied.ts";

/** The sections that can be chosen, by the names that `--sections` takes. */
export const CHOICES = {
  requests: "requests",
  work: "work",
  decisions: "decisions",
  learnings: "learnings",
  solutions: "solutions",
  files: "files",
  commits: "commits",
  failures: "failures",
  setup: "setup",
  tasks: "tasks",
  errors: "errors",
  exchanges: "exchanges",
  reply: "lastReply",
  compaction: "compactionSummary",
} as const;
export type Choice = (typeof CHOICES)[keyof typeof CHOICES];

/** Parts of a digest that quote the conversation. Beside a summary they stay private unless they are asked for. */
const QUOTED: Choice[] = ["requests", "lastReply", "compactionSummary"];

/** Each name is a short one, or a section's heading. */
export function parseChoices(names: string[]): Choice[] {
  return names.map((name) => {
    const key = sectionKey(name);
    const found = Object.entries(CHOICES).find(([short, choice]) => short === name.toLowerCase() || choice === key);
    if (!found) throw new UsageError(`"${name}" is not a section. Choose from ${Object.keys(CHOICES).join(", ")}.`);
    return found[1];
  });
}

/** Reads a summary whose headings may be of any level. Loose text above them is the context to resume from. */
export function parseSummary(markdown: string): SessionLog {
  const outline = closedOutline(markdown, "The summary");
  const lines = textOf(outline, { from: 0, to: outline.lines.length }).split("\n");
  for (const { level, heading, from, to } of outline.blocks) {
    if (level > 0 && sectionKey(heading)) lines.fill("", from, to)[from] = `## ${heading}`;
  }
  const log = parseSessionLog(lines.join("\n"));
  const loose = log.other.filter(({ heading }) => !heading).map(({ body }) => body);
  const resumeContext = [...loose, log.resumeContext].filter(Boolean).join("\n\n");
  return { ...log, resumeContext, other: log.other.filter(({ heading, body }) => heading && body) };
}

/** What is to be shared. Where the summary has a section, it stands in for the digest's. */
export function curatedLog(
  summary: SessionLog | undefined,
  digest: SessionLog | undefined,
  chosen?: Choice[],
): SessionLog {
  const { keywords, projects, outcome, notes, resumeContext, other } = summary ?? sessionLog();
  const log = sessionLog({ keywords, projects, outcome, notes, resumeContext, other });
  const captured = digest && { ...digest, requests: digest.requests.filter(({ mark }) => mark !== "abandoned") };
  const withheld: Choice[] = chosen ? [] : summary ? QUOTED : ["compactionSummary"];
  for (const key of chosen ?? Object.values(CHOICES)) {
    const value = summary?.[key]?.length ? summary[key] : withheld.includes(key) ? undefined : captured?.[key];
    if (value) Object.assign(log, { [key]: value });
  }
  return log;
}

export function isEmptyLog(log: SessionLog): boolean {
  const parts = [...Object.values(CHOICES), "outcome", "notes", "resumeContext", "other"] as const;
  return parts.every((key) => !log[key]?.length);
}
