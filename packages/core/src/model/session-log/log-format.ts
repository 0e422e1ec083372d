import { oneLine } from "../../base/wording.ts";
import { escapeMarks } from "../documents/stamp.ts";
import type { FailedAttempt, LogLesson, SessionLog } from "./log.ts";
import { FIELDS, type FieldKey, SECTIONS, type SectionKey } from "./log-layout.ts";
import { code, listItem, quoted } from "./markdown.ts";

function reference(log: SessionLog): string {
  return (Object.keys(FIELDS) as FieldKey[])
    .map((key) => [FIELDS[key][0], oneLine([log[key] ?? []].flat().join(", "))])
    .filter(([, value]) => value)
    .map(([name, value]) => `- **${name}:** ${value}`)
    .join("\n");
}

function attempt({ command, text, error, times = 1, edited = [], worked }: FailedAttempt): string {
  const inline = (value: string): string => code(oneLine(value));
  return [
    [command && inline(command), text?.trim()].filter(Boolean).join(" "),
    error && `- Error: ${inline(error)}`,
    times > 1 && `- Times: ${times}`,
    edited.length > 0 && `- Edited: ${edited.map(inline).join(", ")}`,
    worked ? `- Worked: ${inline(worked)}` : command && !text && "- Still unresolved",
  ]
    .filter(Boolean)
    .join("\n");
}

function lesson({ kind, by, time, worth, said, text, files }: LogLesson): string {
  const about = [kind, by, time, `worth ${worth}`, said > 1 && `said ${said} times`].filter(Boolean).join(", ");
  return `(${about}) ${text}${files.length > 0 ? `\n- Files: ${files.map(code).join(", ")}` : ""}`;
}

/** Prose stays as it is, unless it could be taken for the log's own structure. */
function prose(text = ""): string {
  const trimmed = text.trim();
  return /^(?:#{1,2}\s|```|~~~|>|<|[-*_]{3})/m.test(trimmed) ? quoted(trimmed) : trimmed;
}

function bodies(log: SessionLog): Record<SectionKey, string> {
  const list = (items: string[]): string => items.map(listItem).join("\n");
  const quotation = (text = ""): string => text.trim() && quoted(text.trim());
  return {
    reference: reference(log),
    lessons: list(log.lessons.map(lesson)),
    requests: list(log.requests.map(({ text, mark }) => (mark ? `(${mark}) ${text}` : text))),
    work: list(log.work),
    decisions: list(log.decisions),
    learnings: list(log.learnings),
    solutions: list(log.solutions),
    files: list(log.files.map(({ path, note }) => code(oneLine(path)) + (note ? `: ${note}` : ""))),
    commits: list(log.commits.map(({ hash, subject }) => (hash ? `${code(hash)} ${subject}` : subject))),
    failures: list(log.failures.map(attempt)),
    runs: list(log.runs),
    setup: list(log.setup),
    tasks: list(log.tasks.map(({ text, done }) => `[${done ? "x" : " "}] ${text}`)),
    errors: list(log.errors),
    exchanges: list(log.exchanges),
    notes: prose(log.notes),
    lastReply: quotation(log.lastReply),
    compactionSummary: quotation(log.compactionSummary),
    resumeContext: prose(log.resumeContext),
    raw: log.raw?.trim() ?? "",
  };
}

/** The log as Markdown, without its empty sections. The text must be redacted already. */
export function formatSessionLog(log: SessionLog): string {
  const title = [log.started?.slice(0, 16).replace("T", " "), oneLine(log.topic)].filter(Boolean).join(" - ");
  const body = bodies(log);
  const section = (key: SectionKey): string => body[key] && `## ${SECTIONS[key][0]}\n\n${body[key]}`;
  const blocks = [
    `# Session Log: ${title}`.trimEnd(),
    ...log.other.filter(({ heading }) => !heading).map((other) => other.body),
    ...(Object.keys(SECTIONS) as SectionKey[]).filter((key) => key !== "raw").map(section),
    ...log.other.filter(({ heading }) => heading).map((other) => `## ${other.heading}\n\n${other.body}`.trimEnd()),
    section("raw"),
  ];
  return `${escapeMarks(blocks.filter(Boolean).join("\n\n").replace(/\r\n?/g, "\n"))}\n`;
}
