import { readdirSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { ifPresent } from "@cpr-memory/core/kit";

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

const namesIn = (folder: string): string[] => ifPresent(() => readdirSync(folder)) ?? [];

/** `sessions/YYYY/MM/DD`, without those before `since`, and the archive. */
function foldersOf(home: string, since: string): string[] {
  const below = (folder: string, date: string): string[] =>
    date.length === 10
      ? [folder]
      : namesIn(folder).flatMap((name) => {
          const longer = date ? `${date}-${name}` : name;
          const wanted = /^\d{4}(?:-\d\d){0,2}$/.test(longer) && longer >= since.slice(0, longer.length);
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

export function threadsIn(home: string): Threads {
  return threadsOf(foldersOf(home, ""));
}

/** The threads among which a transcript's other files and its sub-agents are. */
export function threadsNear(transcript: string): Threads {
  const home = homeOf(transcript);
  if (home === undefined) return threadsOf([dirname(transcript)]);
  const rollout = rolloutAt(transcript);
  // Nothing of a session is older than its first file, but the time zone may have changed since.
  const since = rollout && rollout.id === rollout.thread ? new Date(Date.parse(rollout.day) - 86_400_000).toJSON() : "";
  return threadsOf(foldersOf(home, since ?? ""));
}

/** All the files of the thread that `transcript` is one of. A file that was renamed stands alone. */
export function filesOf(transcript: string, threads: Threads): ThreadFile[] {
  return threads.get(rolloutAt(transcript)?.thread ?? "") ?? [{ path: transcript, id: "" }];
}
