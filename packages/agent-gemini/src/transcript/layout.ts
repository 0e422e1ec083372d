import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import type { Environment } from "@cpr-memory/core";
import { changedSince, fields, ifPresent, isInside, readAt, readCache, readText, text } from "@cpr-memory/core/kit";
import { configDir } from "../paths.ts";

const HEAD_BYTES = 1024;

export interface Header {
  sessionId: string;
  started: string;
  isSubagent: boolean;
}

export function namesIn(folder: string): string[] {
  return ifPresent(() => readdirSync(folder).sort()) ?? [];
}

/** Undefined for a file that the client did not write. Older clients wrote one JSON object, which begins alike. */
export function headerOf(path: string): Header | undefined {
  const head = ifPresent(() => readAt(path, 0, HEAD_BYTES).toString()) ?? "";
  const field = (name: string): string => new RegExp(`"${name}": ?"([^"]*)"`).exec(head)?.[1] ?? "";
  const sessionId = field("sessionId");
  if (!/^\s*\{/.test(head) || !field("projectHash") || !/^[\w-]{1,128}$/.test(sessionId)) return undefined;
  return { sessionId, started: field("startTime"), isSubagent: field("kind") === "subagent" };
}

/**
 * The transcript of each session in a `chats` folder, or of those whose files' names are `wanted`. A resume leaves a
 * second, empty file for a while, and copies an older client's `.json` to a `.jsonl`.
 */
export function sessionsIn(chats: string, wanted = (_name: string): boolean => true): Map<string, string> {
  const found = new Map<string, { path: string; started: string }>();
  for (const name of namesIn(chats).filter((each) => /^session-.*\.jsonl?$/.test(each) && wanted(each))) {
    const path = join(chats, name);
    const { sessionId, started = "", isSubagent } = headerOf(path) ?? {};
    if (!sessionId || isSubagent) continue;
    if (started <= (found.get(sessionId)?.started ?? started)) found.set(sessionId, { path, started });
  }
  return new Map([...found].map(([sessionId, { path }]) => [sessionId, path]));
}

/** A file's name holds the first eight characters of its session's id. */
export function transcriptIn(chats: string, sessionId: string): string | undefined {
  return sessionsIn(chats, (name) => name.includes(sessionId.slice(0, 8))).get(sessionId);
}

/** Tells the names of all files of the sessions that have gained or changed one in these folders since `time`. */
export function touchedSince(folders: string[], time: number): ((name: string) => boolean) | undefined {
  const idIn = (name: string): string => name.replace(/\.jsonl?$/, "").slice(-8);
  const changed = folders.filter((chats) => changedSince(chats, time));
  const names = changed.flatMap((chats) => namesIn(chats).filter((name) => changedSince(chats + sep + name, time)));
  const ids = new Set(names.map(idIn));
  return ids.size > 0 ? (name) => ids.has(idIn(name)) : undefined;
}

export function subagentFiles(transcript: string, sessionId: string): string[] {
  const folder = join(dirname(transcript), sessionId);
  // Most sessions have none, and an error is slow to make.
  if (!existsSync(folder)) return [];
  return namesIn(folder).flatMap((name) => (name.endsWith(".jsonl") ? join(folder, name) : []));
}

/** The client's own folder for each folder that it was ever started in. */
export function projectDirs(env: Environment): Map<string, string> {
  const { projects } = fields(readCache(join(configDir(env), "projects.json")));
  return new Map(
    Object.entries(fields(projects)).map(([folder, name]) => [folder, join(configDir(env), "tmp", text(name))]),
  );
}

/** The folder that the client's own folder stands for. */
export function ownerOf(projectDir: string): string | undefined {
  return readText(join(projectDir, ".project_root"))?.trim() || undefined;
}

/** The session that runs a command in `cwd`: its transcript has just been written, to record that call. */
export function activeSession(env: Environment, cwd: string): string | undefined {
  const transcripts = [...projectDirs(env)]
    .filter(([folder]) => isInside(folder, cwd))
    .flatMap(([, dir]) => [...sessionsIn(join(dir, "chats"))])
    .map(([sessionId, path]) => ({ sessionId, modified: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }));
  return transcripts.sort((a, b) => b.modified - a.modified)[0]?.sessionId;
}
