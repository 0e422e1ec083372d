import { oneLine } from "../../base/wording.ts";
import { attemptItem } from "../../model/session-log/attempt.ts";
import { type FailedAttempt, isOpen, type SessionLog } from "../../model/session-log/log.ts";
import type { Item } from "./part.ts";
import type { BriefSession } from "./session-parts.ts";

/** Of each kind, for a session. */
const MOST_FIXED = 2;
/** A longer command was written for its moment, and nobody will run it again. */
const REUSED = 120;

/** A command without what only trims its output. */
const core = (command = ""): string => oneLine(command.replace(/ 2>&1| *\| *(?:tail|head|grep)\b.*/g, ""));

/** Another command did it with nothing edited, so the first would fail again. */
const isWorkaround = ({ command, worked, edited }: FailedAttempt): boolean =>
  !edited?.length && core(command) !== core(worked) && core(command).length <= REUSED;

/**
 * A failure that an edit fixed is over, and its lesson is what remains. Only where the last session put no cause into
 * words do its latest fixes stand in for one.
 */
function worthTelling({ failures, lessons }: SessionLog, isLast: boolean): FailedAttempt[] {
  const fixed = failures.filter((attempt) => attempt.command && !isOpen(attempt));
  const explained = lessons.some(({ kind }) => kind === "cause");
  const edits = isLast && !explained ? fixed.filter(({ edited }) => edited?.length) : [];
  const kept = [...fixed.filter(isWorkaround).slice(-MOST_FIXED), ...edits.slice(-MOST_FIXED)];
  return failures.filter((attempt) => !fixed.includes(attempt) || kept.includes(attempt));
}

/** What went wrong in these sessions, newest first, less what `detailParts` shows of the `detailed` ones. */
export function attemptItems(sessions: BriefSession[], detailed: BriefSession[], whole: boolean): Item[] {
  const seen = new Set<string>();
  return sessions.flatMap((session) => {
    const { log, by } = session;
    const isDetailed = detailed.includes(session);
    return (whole ? log.failures : worthTelling(log, isDetailed)).toReversed().flatMap((attempt) => {
      const key = `${attempt.command ?? attempt.text}\n${attempt.error}`;
      const repeated = seen.has(key);
      seen.add(key);
      const open = isOpen(attempt);
      if (repeated || (open && isDetailed)) return [];
      const item = attemptItem(attempt);
      const when = open ? ` (unresolved on ${(log.lastActivity ?? log.started ?? "that day").slice(0, 10)})` : "";
      return { ...item, suffix: `${item.suffix ?? ""}${when}${by ? ` (by ${by})` : ""}` };
    });
  });
}
