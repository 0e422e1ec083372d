import { basename, dirname, join, sep } from "node:path";
import { changedSince, namesIn } from "@cpr-memory/core/kit";

/** One transcript file. A thread is a session or a sub-agent, and each rewind continues it in a new file. */
export interface Rollout {
  path: string;
  thread: string;
  /** The thread's id for its first file. The client's ids sort by time. */
  id: string;
  /** The day that it was started on, as `2026-03-05` in local time. */
  day: string;
}

export type ThreadFile = Pick<Rollout, "path" | "id">;

const NAME = /^rollout-(\d{4}-\d\d-\d\d)T\d\d-\d\d-\d\d-([\da-f-]{36})(?:_([\da-f-]{36}))?\.jsonl$/;
const IN_HOME = /^(.*)[\\/](?:sessions[\\/]\d{4}[\\/]\d\d[\\/]\d\d|archived_sessions)$/;

export function rolloutAt(path: string, name: string = basename(path)): Rollout | undefined {
  const [, day, thread, id] = NAME.exec(name) ?? [];
  return day && thread ? { path, thread, id: id ?? thread, day } : undefined;
}

/** The client's folder that a transcript lies in. Undefined for one that was copied elsewhere. */
export function homeOf(transcript: string): string | undefined {
  return IN_HOME.exec(dirname(transcript))?.[1];
}

/** Folders are named in local time, and the time zone may have changed since. */
const dayBefore = (time: number): string => new Date(time - 86_400_000).toJSON() ?? "";

/** `sessions/YYYY/MM/DD`, and the archive. `enters` is asked of each year, month and day, such as `2026-03`. */
function foldersOf(home: string, enters: (folder: string, date: string) => boolean): string[] {
  const below = (folder: string, date: string): string[] =>
    date.length === 10
      ? [folder]
      : namesIn(folder).flatMap((name) => {
          const longer = date ? `${date}-${name}` : name;
          const wanted = /^\d{4}(?:-\d\d){0,2}$/.test(longer) && enters(folder + sep + name, longer);
          return wanted ? below(folder + sep + name, longer) : [];
        });
  return [...below(join(home, "sessions"), ""), join(home, "archived_sessions")];
}

/** Each thread's files, oldest first, by the thread's id. */
export type Threads = ReadonlyMap<string, Rollout[]>;

function threadsOf(folders: string[]): Threads {
  const threads = new Map<string, Rollout[]>();
  for (const folder of folders) {
    for (const name of namesIn(folder)) {
      const rollout = rolloutAt(folder + sep + name, name);
      if (!rollout) continue;
      const known = threads.get(rollout.thread);
      if (!known) threads.set(rollout.thread, [rollout]);
      else if (known.every(({ id }) => id !== rollout.id)) known.push(rollout);
      known?.sort((a, b) => (a.id < b.id ? -1 : 1));
    }
  }
  return threads;
}

/** Without the days before `firstDay`. */
export function threadsIn(home: string, firstDay = ""): Threads {
  return threadsOf(foldersOf(home, (_, date) => date >= firstDay.slice(0, date.length)));
}

/**
 * The threads that may have gained a file since `time`. The client writes into the folder of the day, so of earlier
 * months only those are entered that have gained a day.
 */
export function threadsSince(home: string, time: number): Threads {
  const lately = dayBefore(time).slice(0, 7);
  const enters = (folder: string, date: string): boolean =>
    date.length !== 7 || date >= lately || changedSince(folder, time);
  return threadsOf(foldersOf(home, enters).filter((folder) => changedSince(folder, time)));
}

/** The day from which on a transcript's other files and its sub-agents lie. Empty if its name does not tell. */
export function firstDayOf(transcript: string): string {
  const rollout = rolloutAt(transcript);
  // Nothing of a session is older than its first file.
  return rollout && rollout.id === rollout.thread ? dayBefore(Date.parse(rollout.day)) : "";
}

/** The threads among which a transcript's other files and its sub-agents are. */
export function threadsNear(transcript: string): Threads {
  const home = homeOf(transcript);
  return home === undefined ? threadsOf([dirname(transcript)]) : threadsIn(home, firstDayOf(transcript));
}

/** All the files of the thread that `transcript` is one of. A file that was renamed stands alone. */
export function filesOf(transcript: string, threads: Threads): ThreadFile[] {
  return threads.get(rolloutAt(transcript)?.thread ?? "") ?? [{ path: transcript, id: "" }];
}
