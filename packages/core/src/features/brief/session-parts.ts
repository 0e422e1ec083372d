import { toMinute } from "../../base/time.ts";
import { oneLine, shorten, withDetails } from "../../base/wording.ts";
import { attemptItem } from "../../model/session-log/attempt.ts";
import { isOpen, type Request, type SessionLog } from "../../model/session-log/log.ts";
import { folded } from "./folders.ts";
import type { Item, Part } from "./part.ts";
import { bare, withoutPastes, withoutSentences } from "./quotes.ts";

export interface BriefSession {
  log: SessionLog;
  /** The log's path, as it is shown. Undefined if it is named after words that were forgotten. */
  label: string | undefined;
  /** The command that shows all of it. */
  more: string;
  /** The agent's command that reopens it. */
  reopen: string | undefined;
  /** Set if it is somebody else's. */
  by: string | undefined;
  /** Whether it is known to be this user's. A shared log that names nobody may be anyone's. */
  own: boolean;
}

/** How a session is shown in full. */
export interface Telling {
  /** `compacted` is the reader's own session, and `continued` one that it takes over. Their state comes before all else. */
  as: "past" | "compacted" | "continued";
  /** Uncut, and with what is else not worth its room. */
  whole: boolean;
  /** Whether the brief already has this sentence, as a lesson. */
  isTold(sentence: string): boolean;
  /** Where its work stands. */
  state: string[];
}

/** How many of the user's latest instructions outrank everything else after a compaction. */
export const LATEST_REQUESTS = 3;
/** What is worth telling of a past session: counts, and lengths in characters. */
const PAST = { requests: 6, request: 300, files: 8, commits: 3, reply: 900 };
const GO_AHEAD =
  /^(?:(?:yes|yep|ok(?:ay)?|sure|please|thanks|thank you|continue|proceed|go (?:on|ahead)|do it|继续|好的?)[\s,.!。]*)+$/i;

export const standing = ({ requests }: SessionLog): Request[] => requests.filter(({ mark }) => mark !== "abandoned");

function describe({ log, reopen, by }: BriefSession, isTold: Telling["isTold"]): string {
  const time = toMinute(log.lastActivity ?? log.started ?? "");
  const about = [log.agent, log.runBy && "scripted", log.branch && `on ${log.branch}`, by && `by ${by}`, reopen]
    .filter(Boolean)
    .join(", ");
  return [time, !isTold(log.topic) && log.topic, about && `(${about})`].filter(Boolean).join(" ");
}

/** The latest few, then corrections, then the first, which usually sets the goal, then the rest. */
function requestItems({ log, by, own }: BriefSession, { as, whole, isTold }: Telling): Item[] {
  const isBrief = as === "past" && !whole;
  const all = standing(log).flatMap(({ text: said, mark }, order, { length }) => {
    const words = whole ? said : withoutPastes(said);
    const isLatest = as !== "past" && order >= length - LATEST_REQUESTS;
    const text = (whole || isLatest ? words : withoutSentences(words, isTold)).replace(/\n\s*\n/g, "\n");
    if (!text || (isBrief && GO_AHEAD.test(text.slice(0, 40)))) return [];
    return { text: isBrief ? shorten(text, PAST.request) : text, mark, order };
  });
  const newestFirst = all.toReversed();
  const corrections = newestFirst.filter(({ mark }) => mark === "correction");
  const ranked = new Set([
    ...newestFirst.slice(0, LATEST_REQUESTS),
    ...(isBrief ? all.slice(0, 1) : []),
    ...corrections,
    ...all.slice(0, 1),
    ...newestFirst,
  ]);
  return [...ranked].map(({ text, mark, order }) => ({
    text: `"${text}"`,
    suffix: mark && ` (${mark})`,
    group: own ? "The user said, oldest first:" : `Requests in ${by ? `${by}'s` : "its"} log, oldest first:`,
    spoken: own,
    verbatim: true,
    order,
  }));
}

function lastReply({ lastReply = "" }: SessionLog, { as, whole, isTold }: Telling): string {
  // The client keeps the last reply through a compaction.
  if (as === "compacted") return "";
  if (whole) return oneLine(lastReply);
  const text = oneLine(withoutSentences(withoutPastes(lastReply), isTold).replace(/^#+ (.*?):?$/gm, "$1:"));
  return as === "past" ? shorten(text, PAST.reply) : text;
}

const HEADINGS = { compacted: "This session, before the compaction", continued: "The session to continue" };

/** One session in full. */
export function detailParts(session: BriefSession, telling: Telling): Part[] {
  const { log, more, by } = session;
  const { as, whole, isTold, state } = telling;
  const isBrief = as === "past" && !whole;
  const heading = as !== "past" ? HEADINGS[as] : by ? "A teammate's session" : "Last session";
  const part = (noun: Part["noun"], floor: number, items: Item[], needed = 0, inline = false): Part => ({
    heading,
    items,
    inline,
    floor: as !== "past" ? floor * 1.5 : by ? floor / 2 : floor,
    essential: as !== "past" && needed > 0 ? { count: needed, rank: 1 } : undefined,
    noun,
    more,
  });
  const first = (most: number, { items, ...rest }: Part): Part =>
    isBrief ? { ...rest, items: items.slice(0, most), older: Math.max(0, items.length - most) } : { ...rest, items };
  const listed = (group: string, texts: (string | undefined)[], verbatim = false): Item[] =>
    texts.flatMap((text, order) => (text ? { text, group, verbatim, order } : [])).reverse();
  const all = Number.POSITIVE_INFINITY;
  const failures = log.failures
    .filter(isOpen)
    .map((attempt, order) => ({ ...attemptItem(attempt), group: "Unresolved failures:", order }));
  const paths = log.files.map(({ path }) => path);
  const commits = log.commits.map(({ hash, subject }) => `${hash?.slice(0, 10) ?? ""} ${shorten(subject, 72)}`.trim());
  const tasks = log.tasks.filter(({ done }) => !done).map(({ text }) => text);
  const overview = [
    { text: describe(session, isTold), verbatim: true },
    ...[log.outcome, log.resumeContext, log.notes].flatMap((text) => (text ? { text } : [])),
    ...(log.leftOut ? [{ text: `Not in its log: ${log.leftOut}`, verbatim: true }] : []),
  ];
  return [
    { ...part(["line of its summary", "lines of its summary"], 0.06, overview), essential: { count: 1, rank: 1 } },
    part(["line of its state", "lines of its state"], 0.04, listed("Where the work stands:", state, true), all),
    first(PAST.requests, part(["request", "requests"], 0.08, requestItems(session, telling), LATEST_REQUESTS)),
    part(["unresolved failure", "unresolved failures"], 0.04, failures.reverse(), all),
    part(["session task", "session tasks"], 0.03, listed("Still to do:", tasks).reverse()),
    part(
      ["changed file", "changed files"],
      0.05,
      listed("Files changed:", isBrief ? folded(paths, PAST.files) : paths, true),
      all,
      true,
    ),
    first(PAST.commits, part(["commit", "commits"], 0.02, listed("Commits:", commits, true), all)),
    part(["session decision", "session decisions"], 0.02, listed("Decided:", log.decisions)),
    part(["learning", "learnings"], 0.01, listed("Learned:", [...log.work, ...log.solutions, ...log.learnings])),
    part(["last reply", "last replies"], 0.03, listed("Last reply:", [lastReply(log, telling)])),
  ];
}

function gist(session: BriefSession, withLabel: boolean, isTold: Telling["isTold"]): Item {
  const { log, label } = session;
  const some = (texts: string[], most: number): string =>
    texts.slice(0, most).join(", ") + (texts.length > most ? ` and ${texts.length - most} more` : "");
  const opening = withoutSentences(withoutPastes(standing(log)[0]?.text ?? ""), isTold);
  const asked = bare(opening) === bare(log.topic) ? undefined : opening;
  const text = withDetails(describe(session, isTold), {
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
export function sessionListPart(
  heading: string,
  sessions: BriefSession[],
  isTold: Telling["isTold"],
  withLabels = false,
): Part {
  const items = sessions.map((session) => gist(session, withLabels, isTold));
  return { heading, items, floor: 0.12, noun: ["session", "sessions"], more: "cpr resume --full" };
}
