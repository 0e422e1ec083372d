import type { LogLesson, SessionLog } from "../../../model/session-log/log.ts";

const VALUES = [
  "topic",
  "branch",
  "runBy",
  "stopped",
  "forkedFrom",
  "leftOut",
  "lessonsFound",
  "outcome",
  "lastReply",
  "compactionSummary",
] as const satisfies (keyof SessionLog)[];

function mergeList<T>(base: T[], found: T[], next: T[], keyOf: (item: T) => string): T[] {
  const byKey = (items: T[]): Map<string, T> => new Map(items.map((item) => [keyOf(item), item]));
  const [before, now, after] = [byKey(base), byKey(found), byKey(next)];
  const kept = next.flatMap((item) => {
    const [was, is] = [before.get(keyOf(item)), now.get(keyOf(item))];
    if (was === undefined || JSON.stringify(was) === JSON.stringify(is)) return [item];
    return is === undefined ? [] : [JSON.stringify(was) === JSON.stringify(item) ? is : item];
  });
  return [...kept, ...found.filter((item) => !before.has(keyOf(item)) && !after.has(keyOf(item)))];
}

/** Where it is not known which lessons capture wrote, the file has the last word on all up to its own time. */
function lessonsOf(base: SessionLog | undefined, found: SessionLog, next: SessionLog): LogLesson[] {
  if (base?.lessonsFound || !found.lessonsFound) {
    return mergeList(base?.lessons ?? [], found.lessons, next.lessons, ({ text }) => text);
  }
  const later = next.lessons.filter(({ time }) => Date.parse(time ?? "") > Date.parse(found.lastActivity ?? ""));
  return [...found.lessons.filter(({ text }) => later.every((each) => each.text !== text)), ...later];
}

/**
 * The next version of a digest, with what a person has changed in the file. `base` is what capture wrote last. If that
 * is not known, only what capture never writes is taken to be a person's.
 */
export function withHandEdits(base: SessionLog | undefined, found: SessionLog, next: SessionLog): SessionLog {
  const old = base ?? {
    ...found,
    failures: found.failures.filter(({ text }) => text === undefined),
    exchanges: [],
  };
  const log: SessionLog = {
    ...found,
    started: next.started,
    lastActivity: next.lastActivity,
    lessons: lessonsOf(base, found, next),
    requests: mergeList(old.requests, found.requests, next.requests, ({ text }) => text),
    files: mergeList(old.files, found.files, next.files, ({ path }) => path),
    commits: mergeList(old.commits, found.commits, next.commits, ({ subject }) => subject),
    failures: mergeList(
      old.failures,
      found.failures,
      next.failures,
      (each) => `${each.command ?? each.text} ${each.error}`,
    ),
    runs: mergeList(old.runs, found.runs, next.runs, (text) => text),
    tasks: mergeList(old.tasks, found.tasks, next.tasks, ({ text }) => text),
    exchanges: mergeList(old.exchanges, found.exchanges, next.exchanges, (text) => text),
  };
  for (const key of VALUES) if (!base || base[key] !== next[key]) Object.assign(log, { [key]: next[key] });
  return log;
}
