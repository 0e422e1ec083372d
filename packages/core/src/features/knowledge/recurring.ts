import { oneLine, shorten } from "../../base/wording.ts";
import { derivedId } from "../../model/documents/ids.ts";
import type { Failure } from "../../model/knowledge/entries.ts";
import type { FailedAttempt } from "../../model/session-log/log.ts";
import { code } from "../../model/session-log/markdown.ts";
import { gistOf } from "../../workspace/archive/supplied.ts";

const SESSIONS_TO_PROPOSE = 3;

export interface Proposal {
  id: string;
  /** The line for MEMORY.md. */
  text: string;
  sessions: number;
}

/** One failure, seen in one session. */
export interface Sighting {
  session: string;
  /** What was tried, as Markdown. */
  subject: string;
  /** Tells failures of one command apart. */
  error?: string;
  problem?: string;
  remedy?: string;
}

/** Outside a session, one person's day counts as one. */
export function sightingsOfFailure({ name, problem, solution, date, uses }: Failure): Sighting[] {
  const sessions = uses.map(({ session, time, author }) => session ?? `${time.slice(0, 10)} ${author}`);
  if (!uses.some(({ time }) => time.startsWith(date ?? ""))) sessions.push(date ?? "undated");
  return sessions.map((session) => ({ session, subject: `"${name}"`, problem, remedy: solution }));
}

export function sightingsOfAttempts(attempts: FailedAttempt[], sessionId: string): Sighting[] {
  const session = derivedId(sessionId);
  return attempts.flatMap(({ command, text, error, worked }) => {
    // A command that fails without a word and then passes is a test doing its job.
    if (command && !error && worked === command) return [];
    const subject = command ? code(oneLine(command)) : oneLine(text ?? "");
    const remedy = worked && worked !== command ? code(oneLine(worked)) : undefined;
    return subject ? { session, subject, error: error && oneLine(error), remedy } : [];
  });
}

/** Line numbers, ports and timings differ from one run to the next. */
const errorGist = (error = ""): string => gistOf(error).replace(/\b\d+/g, "0");

function wording({ subject, error, problem, remedy }: Sighting): string {
  const why = error ? code(shorten(error, 200)) : problem && shorten(oneLine(problem), 200);
  const instead = remedy ? `. What works: ${shorten(oneLine(remedy), 300)}` : "";
  return `Keeps failing: ${shorten(subject, 300)}${why ? ` (${why})` : ""}${instead}`;
}

/** The failures of three sessions or more that `memory` does not mention, commonest first. Give the newest first. */
export function recurringFailures(sightings: Sighting[], memory: string): Proposal[] {
  const groups = new Map<string, { best: Sighting; sessions: Set<string> }>();
  for (const sighting of sightings) {
    const key = `${gistOf(sighting.subject)}\n${errorGist(sighting.error)}`;
    const group = groups.get(key) ?? { best: sighting, sessions: new Set() };
    if (sighting.remedy && !group.best.remedy) group.best = sighting;
    group.sessions.add(sighting.session);
    groups.set(key, group);
  }
  const lines = memory.split(/\r\n?|\n/).map(errorGist);
  const mentioned = ({ subject, error = "" }: Sighting): boolean => {
    const parts = [subject, error].map((part) => errorGist(part.slice(0, 100)));
    return lines.some((line) => parts.every((part) => line.includes(part)));
  };
  return [...groups]
    .filter(([, { best, sessions }]) => sessions.size >= SESSIONS_TO_PROPOSE && !mentioned(best))
    .map(([key, { best, sessions }]) => ({ id: derivedId(key), text: wording(best), sessions: sessions.size }))
    .sort((a, b) => b.sessions - a.sessions);
}
