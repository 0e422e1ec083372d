import type { SessionLog } from "./log.ts";

/** A greeting or a word of thanks, and its answer, are no longer than these. */
const SMALL_TALK = { asked: 30, answered: 300 };

/** A scripted run or small talk: it happened, but it is not the work that a person comes back to. */
export function isSlight(log: SessionLog): boolean {
  if (log.runBy) return true;
  const { files, commits, failures, runs, tasks, lessons, decisions, learnings, requests, lastReply = "" } = log;
  return (
    [files, commits, failures, runs, tasks, lessons, decisions, learnings].every((list) => list.length === 0) &&
    !(log.outcome || log.stopped) &&
    lastReply !== "" &&
    requests.every(({ text }) => text.length <= SMALL_TALK.asked) &&
    lastReply.length <= SMALL_TALK.answered
  );
}

/** The folders whose files it changed, a few levels deep. Empty if it changed none, or too many to belong anywhere. */
export function foldersOf({ files }: SessionLog): string[] {
  const folders = new Set(files.map(({ path }) => path.split("/").slice(0, -1).slice(0, 3).join("/")));
  folders.delete("");
  return folders.size > 8 ? [] : [...folders];
}

/** Whether all of these folders are beside `folder`, and none is in it or around it. */
export function isElsewhere(folders: readonly string[], folder: string): boolean {
  const overlaps = (other: string): boolean => `${other}/`.startsWith(`${folder}/`) || folder.startsWith(`${other}/`);
  return folder !== "" && folders.length > 0 && !folders.some(overlaps);
}
