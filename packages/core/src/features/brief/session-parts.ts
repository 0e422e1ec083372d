import { toMinute } from "../../base/time.ts";
import { oneLine, shorten, withDetails } from "../../base/wording.ts";
import { attemptItem } from "../../model/session-log/attempt.ts";
import { isOpen, type Request, type SessionLog } from "../../model/session-log/log.ts";
import type { Item, Part } from "./part.ts";

export interface BriefSession {
  log: SessionLog;
  /** The log's path, as it is shown. */
  label: string;
  /** The agent's command that reopens it. */
  reopen: string | undefined;
  /** Set if it is somebody else's. */
  by: string | undefined;
  /** Whether it is known to be this user's. A shared log that names nobody may be anyone's. */
  own: boolean;
}

/** How many of the user's latest instructions outrank everything else after a compaction. */
const LATEST_REQUESTS = 3;

const standing = ({ requests }: SessionLog): Request[] => requests.filter(({ mark }) => mark !== "abandoned");

function describe({ log, reopen, by }: BriefSession): string {
  const time = toMinute(log.lastActivity ?? log.started ?? "");
  const about = [log.branch && `on ${log.branch}`, by && `by ${by}`, reopen].filter(Boolean).join(", ");
  return `${time} ${log.topic}${about && ` (${about})`}`.trim();
}

/** The latest few, then corrections, then the first, which usually sets the goal, then the rest. */
function requestItems({ log, by, own }: BriefSession): Item[] {
  const all = standing(log).map((request, order) => ({ ...request, order }));
  const newestFirst = all.toReversed();
  const corrections = newestFirst.filter(({ mark }) => mark === "correction");
  const ranked = new Set([
    ...newestFirst.slice(0, LATEST_REQUESTS),
    ...corrections,
    ...all.slice(0, 1),
    ...newestFirst,
  ]);
  return [...ranked].map(({ text, mark, order }) => ({
    text: `"${text.replace(/\n\s*\n/g, "\n")}"`,
    suffix: mark && ` (${mark})`,
    group: own ? "The user said, oldest first:" : `Requests in ${by ? `${by}'s` : "its"} log, oldest first:`,
    spoken: own,
    verbatim: true,
    order,
  }));
}

/** One session in full. After a compaction it is the reader's own, and what it needs comes before all else. */
export function detailParts(session: BriefSession, compacted: boolean): Part[] {
  const { log, label, by } = session;
  const heading = compacted ? "This session, before the compaction" : by ? "A teammate's session" : "Last session";
  const part = (noun: Part["noun"], floor: number, items: Item[], needed = 0, inline = false): Part => ({
    heading,
    items,
    inline,
    floor: compacted ? floor * 1.5 : by ? floor / 2 : floor,
    essential: compacted && needed > 0 ? { count: needed, rank: 1 } : undefined,
    noun,
    more: `cpr show ${label}`,
  });
  const listed = (group: string, texts: (string | undefined)[], verbatim = false): Item[] =>
    texts.flatMap((text, order) => (text ? { text, group, verbatim, order } : [])).reverse();
  const all = Number.POSITIVE_INFINITY;
  const unresolved = log.failures.filter(isOpen);
  const failures = unresolved.map((attempt, order) => ({
    ...attemptItem(attempt),
    group: "Unresolved failures:",
    order,
  }));
  const commits = log.commits.map(({ hash, subject }) => `${hash?.slice(0, 10) ?? ""} ${shorten(subject, 72)}`.trim());
  const tasks = log.tasks.filter(({ done }) => !done).map(({ text }) => text);
  const overview = [
    { text: describe(session), verbatim: true },
    ...[log.outcome, log.resumeContext, log.notes].flatMap((text) => (text ? { text } : [])),
    ...(log.leftOut ? [{ text: `Not in its log: ${log.leftOut}`, verbatim: true }] : []),
  ];
  return [
    { ...part(["line of its summary", "lines of its summary"], 0.06, overview), essential: { count: 1, rank: 1 } },
    part(["request", "requests"], 0.08, requestItems(session), LATEST_REQUESTS),
    part(["unresolved failure", "unresolved failures"], 0.04, failures.reverse(), all),
    part(
      ["changed file", "changed files"],
      0.05,
      listed(
        "Files changed:",
        log.files.map(({ path }) => path),
        true,
      ),
      all,
      true,
    ),
    part(["commit", "commits"], 0.02, listed("Commits:", commits, true), all),
    part(["session task", "session tasks"], 0.03, listed("Still to do:", tasks).reverse()),
    part(["session decision", "session decisions"], 0.02, listed("Decided:", log.decisions)),
    part(["learning", "learnings"], 0.01, listed("Learned:", [...log.work, ...log.solutions, ...log.learnings])),
    // The client keeps the last reply through a compaction.
    part(
      ["last reply", "last replies"],
      0.03,
      compacted ? [] : listed("Last reply:", [log.lastReply && oneLine(log.lastReply)]),
    ),
  ];
}

function gist(session: BriefSession, withLabel: boolean): Item {
  const { log, label } = session;
  const some = (texts: string[], most: number): string =>
    texts.slice(0, most).join(", ") + (texts.length > most ? ` and ${texts.length - most} more` : "");
  const asked = standing(log)[0]?.text;
  const text = withDetails(describe(session), {
    log: withLabel || !session.reopen ? label : undefined,
    outcome: shorten(oneLine(log.outcome ?? log.resumeContext ?? ""), 160),
    [session.by ? "they asked" : "asked"]: asked && !log.outcome ? `"${shorten(oneLine(asked), 120)}"` : undefined,
    changed: some(
      log.files.map(({ path }) => path),
      3,
    ),
    "to do": some(
      log.tasks.filter(({ done }) => !done).map((task) => shorten(task.text, 80)),
      2,
    ),
  });
  return { text, verbatim: true };
}

/** A line for each session. */
export function sessionListPart(heading: string, sessions: BriefSession[], withLabels = false): Part {
  const items = sessions.map((session) => gist(session, withLabels));
  return { heading, items, floor: 0.12, noun: ["session", "sessions"], more: "cpr resume --full" };
}

/** What went wrong in these sessions, newest first, less what `detailParts` shows of the `detailed` ones. */
export function attemptItems(sessions: BriefSession[], detailed: BriefSession[]): Item[] {
  const seen = new Set<string>();
  return sessions.flatMap((session) =>
    session.log.failures.toReversed().flatMap((attempt) => {
      const { log, by } = session;
      const key = `${attempt.command ?? attempt.text}\n${attempt.error}`;
      const repeated = seen.has(key);
      seen.add(key);
      const open = isOpen(attempt);
      if (repeated || (open && detailed.includes(session))) return [];
      const item = attemptItem(attempt);
      const when = open ? ` (unresolved on ${(log.lastActivity ?? log.started ?? "that day").slice(0, 10)})` : "";
      return { ...item, suffix: `${item.suffix ?? ""}${when}${by ? ` (by ${by})` : ""}` };
    }),
  );
}
