import { oneLine, printable, shorten, withDetails } from "../../base/wording.ts";
import { type Document, fieldOf } from "../../model/documents/document.ts";
import { idOf } from "../../model/documents/ids.ts";
import { inertLine } from "../../model/documents/inert.ts";
import { decisionOf, supersededAmong } from "../../model/documents/schemas/decisions.ts";
import { attemptItem } from "../../model/session-log/attempt.ts";
import type { FailedAttempt, SessionLog } from "../../model/session-log/log.ts";
import { estimator } from "../../model/tokens/estimate.ts";
import { commandKey, errorKey, proseKeys } from "./keys.ts";
import { fitted } from "./known.ts";
import type { Reminder } from "./table.ts";

export interface KeyedReminder extends Omit<Reminder, "tokens"> {
  /** None has white space in it. Neighbours can be looked up together, as a phrase. */
  keys: string[];
}

/** One line of a table: the keys between spaces, a tab, and the reminder as JSON. */
export function toLine({ keys, ...reminder }: KeyedReminder): string {
  const text = `cpr memory: ${fitted(inertLine(printable(reminder.text)), MOST_TOKENS)}`;
  return ` ${keys.join(" ")} \t${JSON.stringify({ ...reminder, text, tokens: estimator.count(text) })}\n`;
}

const LENGTH = 400;
const MOST_TOKENS = 350;

const said = (text: string, source: string): string => `${shorten(oneLine(text), LENGTH)} (${source})`;
const by = (author: string | undefined): string => (author ? ` by ${author}` : "");

export function decisionReminders({ entries }: Document, label: string): KeyedReminder[] {
  const superseded = supersededAmong(entries);
  return entries.toReversed().flatMap((entry) => {
    if (superseded.has(entry)) return [];
    const { title, rationale } = decisionOf(entry);
    const text = withDetails(title, { why: rationale, impact: fieldOf(entry, "impact") });
    const replaced = fieldOf(entry, "supersedes") ?? "";
    return {
      id: idOf(entry),
      keys: proseKeys(entry.text.replace(replaced, "")),
      text: said(`A decision${by(entry.author)} names this: ${text}`, label),
    };
  });
}

export function failureReminders({ entries }: Document, label: string): KeyedReminder[] {
  return entries
    .filter(({ kind }) => kind !== "use")
    .toReversed()
    .map((entry) => {
      const problem = fieldOf(entry, "problem");
      const text = withDetails(entry.title.replace(/^❌\s*/, ""), {
        problem,
        better: fieldOf(entry, "better approach"),
      });
      const error = errorKey(problem ?? "");
      const keys = [...proseKeys(entry.text), ...(error.specific ? [`error:${error.key}`] : [])];
      return { id: idOf(entry), keys, text: said(`A failed attempt${by(entry.author)} names this: ${text}`, label) };
    });
}

function attemptKeys(attempt: FailedAttempt, isRecent: boolean): string[] {
  const { command, worked, edited = [] } = attempt;
  if (!command) return proseKeys([attempt.text, attempt.error].join(" "));
  const failed = commandKey(command);
  // A failure that was left open long ago has most likely been mended since, out of sight.
  if (worked === undefined) return isRecent && failed ? [`failed:${failed}`] : [];
  const replaced = commandKey(worked) !== failed;
  if (!replaced && edited.length === 0 && worked === command) return [];
  const { key, specific } = errorKey(attempt.error ?? "");
  const errors = key ? [specific ? `error:${key}` : `error:${key}@${failed}`] : [];
  return replaced && edited.length === 0 && failed ? [...errors, `failed:${failed}`] : errors;
}

export function sessionReminders(
  log: SessionLog,
  label: string,
  isRecent: boolean,
  isShared: boolean,
): KeyedReminder[] {
  const day = (log.lastActivity ?? log.started)?.slice(0, 10);
  return log.failures.toReversed().flatMap((attempt) => {
    const keys = attemptKeys(attempt, isRecent);
    const { text, suffix = "" } = attemptItem(attempt);
    const lead = `In a session${isShared ? by(log.author) : ""}${day ? ` on ${day}` : ""}${attempt.command ? "," : " this failed:"}`;
    const whole = `${lead} ${shorten(oneLine(text), LENGTH)}${suffix || (attempt.command ? "; it was not resolved" : "")}`;
    return keys.length > 0 ? { keys, text: `${whole} (${label})`, session: log.sessionId } : [];
  });
}
