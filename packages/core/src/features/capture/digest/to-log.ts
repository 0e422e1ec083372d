import { counted } from "../../../base/wording.ts";
import { isUnresolved, type SessionLog, sessionLog } from "../../../model/session-log/log.ts";
import { code } from "../../../model/session-log/markdown.ts";
import { formatRun } from "../../../model/session-log/runs.ts";
import type { Digest } from "./digest.ts";
import { attemptsOf } from "./failures.ts";
import type { LessonState } from "./lessons.ts";

/** In UTC, so that machines in different zones write the same log. */
export function utc(time: number): string {
  return `${new Date(time).toISOString().slice(0, 19)}+00:00`;
}

function tally(counts: [count: number, noun: string][]): string | undefined {
  return counts.flatMap(([count, noun]) => (count > 0 ? counted(count, noun) : [])).join(", ") || undefined;
}

function noteOn({ how, abandoned }: Digest["files"][number]): string | undefined {
  if (abandoned) return `${how} in an abandoned turn`;
  return how === "edited" ? undefined : how;
}

export function lessonFields(state: LessonState | undefined): Pick<SessionLog, "lessons" | "lessonsFound"> {
  const lessons = (state?.shown ?? []).map(({ kind, by, time, worth, said, text, files }) => {
    return { kind, by, time: utc(time), worth, said, text, files: files.filter((file) => !text.includes(file)) };
  });
  return { lessons, lessonsFound: state && String(lessons.length) };
}

/** What a digest has to say, as a session log. `rawFolder` is where the whole conversation is. */
export function digestLog(digest: Digest, rawFolder: string): SessionLog {
  const { dropped } = digest;
  const failures = attemptsOf(digest.failures);
  const leftOut = tally([
    [dropped.requests, "earlier request"],
    [dropped.files, "changed file"],
    [dropped.commits, "commit"],
    [dropped.failures, "failed attempt"],
  ]);
  return sessionLog({
    topic: digest.title || digest.opening || "Untitled session",
    branch: digest.branch,
    started: utc(digest.started ?? 0),
    lastActivity: utc(digest.lastActivity),
    runBy: digest.scripted ? "a script" : undefined,
    stopped: digest.midTurn ? "in mid-turn" : undefined,
    forkedFrom: digest.forkedFrom,
    leftOut: leftOut && `${leftOut}. The whole conversation is in ${rawFolder}/`,
    outcome: tally([
      [digest.files.length + dropped.files, "changed file"],
      [digest.commits.length + dropped.commits, "commit"],
      [failures.filter(isUnresolved).length, "unresolved failure"],
      [digest.tasks.length, "open task"],
    ]),
    ...lessonFields(digest.lessons),
    requests: digest.requests.map(({ text, mark }) => ({ text, mark })),
    files: digest.files.map((file) => ({ path: file.path, note: noteOn(file) })),
    commits: digest.commits,
    failures,
    runs: digest.runs?.map(formatRun) ?? [],
    tasks: digest.tasks.map(({ text, status }) => ({
      text: status === "started" ? `${text} (in progress)` : text,
      done: false,
    })),
    exchanges: [...new Set(digest.refused)].map((command) => `The user stopped ${code(command)}`),
    lastReply: digest.lastReply,
    compactionSummary: digest.summary,
  });
}
