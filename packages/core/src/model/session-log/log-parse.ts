import { oneLine } from "../../base/wording.ts";
import { splitLines } from "../documents/lines.ts";
import { withoutMarks } from "../documents/stamp.ts";
import {
  type ChangedFile,
  type Commit,
  type FailedAttempt,
  type LogLesson,
  type Request,
  type SessionLog,
  sessionLog,
} from "./log.ts";
import { fieldKey, type SectionKey, sectionKey } from "./log-layout.ts";
import { fenceTracker, itemsOf, leadingCode, RULE, unquoted } from "./markdown.ts";

const YEAR_FIRST = /^(?<year>\d{4})-(?<month>\d\d)-(?<day>\d\d)/;
const DAY_FIRST = /^(?<day>\d\d)-(?<month>\d\d)-(?<year>\d{4})/;
const FIELD = /^(?:[-*+] )?(?:\*\*)?([^*:\n]{1,40})(?::\*\*|\*\*:|:)(.*)$/;

/** Reads the date and time that a log's title or file name starts with, in any of the forms that tools have used. */
export function splitDated(title: string): { time: string | undefined; rest: string } {
  const date = YEAR_FIRST.exec(title) ?? DAY_FIRST.exec(title);
  if (!date?.groups) return { time: undefined, rest: title };
  const after = title.slice(date[0].length);
  const [clock = "", hour = "00", minute = "00"] = /^[-_T ](\d\d)[:_]?(\d\d)(?::\d\d)?(?!\d)/.exec(after) ?? [];
  const time = `${date.groups.year}-${date.groups.month}-${date.groups.day}T${hour}:${minute}`;
  if (Number.isNaN(Date.parse(time))) return { time: undefined, rest: title };
  return { time, rest: after.slice(clock.length).replace(/^[\s:–—-]+/, "") };
}

function request(item: string): Request {
  const [lead, mark] = /^\((correction|answer|abandoned)\) /.exec(item) ?? [];
  return lead ? { text: item.slice(lead.length), mark: mark as Request["mark"] } : { text: item };
}

/** One typed by hand needs no more than its words. */
function lesson(item: string): LogLesson {
  const [lead = "", kind = "cause", about = ""] =
    /^\((rule|cause|decision|dead-end|open)(,[^()]*)?\) */i.exec(item) ?? [];
  const [text = "", files] = item.slice(lead.length).split(/\n\s*[-*+] Files: */i);
  return {
    kind: kind.toLowerCase() as LogLesson["kind"],
    by: /\bagent\b/i.test(about) ? "agent" : "user",
    time: /\d{4}-\d\d-\d\d[^,]*/.exec(about)?.[0],
    worth: Math.min(10, Number(/worth (\d+(?:\.\d+)?)/.exec(about)?.[1] ?? 6)),
    said: Number(/said (\d+)/.exec(about)?.[1] ?? 1),
    text: oneLine(text),
    files: files ? paths(files.trim()) : [],
  };
}

function changedFile(item: string): ChangedFile {
  const end = item.search(/: | [-–—] |\n|$/);
  const { code: path, rest } = leadingCode(item) ?? { code: item.slice(0, end), rest: item.slice(end) };
  const note = rest.replace(/^[\s:–—-]+/, "");
  return note ? { path, note } : { path };
}

function commit(item: string): Commit {
  const [lead, hash] = /^`?([\da-f]{7,64})`?(?:[\s:]+|$)/.exec(item) ?? [];
  return lead ? { hash, subject: item.slice(lead.length) } : { subject: item };
}

function paths(value: string): string[] {
  return value.split(value.startsWith("`") ? /(?<=`), (?=`)/ : ",").map((part) => uncoded(part.trim()));
}

function uncoded(value: string): string {
  const inline = leadingCode(value);
  return inline?.rest === "" ? inline.code : value;
}

function failedAttempt(item: string): FailedAttempt {
  const attempt: FailedAttempt = {};
  const [first = "", ...lines] = item.split("\n");
  const own = [first];
  for (const line of lines) {
    const [, written, rest = ""] = FIELD.exec(line.trim()) ?? [];
    const name = written?.toLowerCase();
    const value = rest.trim();
    if (name === "error") attempt.error = uncoded(value);
    else if (name === "worked" && value) attempt.worked = uncoded(value);
    else if (name === "edited") attempt.edited = paths(value);
    else if (name === "times" && /^\d+$/.test(value)) attempt.times = Number(value);
    else if (!/^[-*+] still unresolved$/i.test(line.trim())) own.push(line);
  }
  const text = own.join("\n").trim();
  return uncoded(text) === text ? { text, ...attempt } : { command: uncoded(text), ...attempt };
}

/** Takes the fields that it knows, and returns the other lines. */
function readFields(log: SessionLog, body: string): string {
  const rest = body.split("\n").filter((line) => {
    const [, name = "", written = ""] = FIELD.exec(line) ?? [];
    const key = fieldKey(name);
    const value = uncoded(written.trim());
    if (key === "keywords" || key === "projects") log[key] = value.split(",").flatMap((word) => word.trim() || []);
    else if ((key === "started" || key === "lastActivity") && Number.isNaN(Date.parse(value))) return true;
    else if (key && value) log[key] = value;
    return !key;
  });
  return rest.join("\n").trim();
}

function task(item: string): SessionLog["tasks"][number] {
  const [box = "", tick = ""] = /^\[([ xX]?)\]\s+/.exec(item) ?? [];
  return { text: item.slice(box.length), done: tick.toLowerCase() === "x" };
}

function readSection(log: SessionLog, key: Exclude<SectionKey, "reference">, body: string): void {
  if (key === "raw") log.raw = body;
  else if (key === "notes" || key === "lastReply" || key === "compactionSummary" || key === "resumeContext") {
    log[key] = [log[key], unquoted(body)].filter(Boolean).join("\n\n");
  } else {
    for (const item of itemsOf(body)) {
      if (key === "requests") log.requests.push(request(item));
      else if (key === "lessons") log.lessons.push(lesson(item));
      else if (key === "files") log.files.push(changedFile(item));
      else if (key === "commits") log.commits.push(commit(item));
      else if (key === "failures") log.failures.push(failedAttempt(item));
      else if (key === "tasks") log.tasks.push(task(item));
      else log[key].push(item);
    }
  }
}

function bodyOf(lines: string[]): string {
  const end = lines.findLastIndex((line) => line.trim() !== "" && !RULE.test(line));
  return lines
    .slice(0, end + 1)
    .join("\n")
    .trim();
}

/** Reads any session log. It never fails: what it does not know goes to `other`. */
export function parseSessionLog(text: string): SessionLog {
  const log = sessionLog();
  let section = { heading: "", lines: [] as string[] };
  const sections = [section];
  const inCode = fenceTracker();
  let title: string | undefined;
  let raw = false;
  for (const { visible: line } of splitLines(withoutMarks(text))) {
    const level = raw || inCode(line) ? undefined : /^(#{1,2})[ \t]+\S/.exec(line)?.[1];
    if (level === "#" && title === undefined && sections.length === 1) title = line.slice(2).trim();
    else if (level === "##") {
      section = { heading: line.slice(3).trim(), lines: [] };
      sections.push(section);
      raw = sectionKey(section.heading) === "raw";
    } else section.lines.push(line);
  }

  const { time, rest } = splitDated(title?.replace(/^session(?: log)?(?::|$|(?= [\d–—-]))[\s–—-]*/i, "") ?? "");
  log.topic = rest;
  if (time) log.started = time;
  for (const { heading, lines } of sections) {
    const key = heading ? sectionKey(heading) : "reference";
    const body = key === "reference" ? readFields(log, bodyOf(lines)) : bodyOf(lines);
    if (key === undefined) log.other.push({ heading, body });
    else if (key !== "reference") readSection(log, key, body);
    else if (body) log.other.push({ heading: "", body });
  }
  return log;
}
