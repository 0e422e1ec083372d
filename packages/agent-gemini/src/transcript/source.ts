import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Environment, Reading, TranscriptRef, TranscriptSource } from "@cpr-memory/core";
import { isInside, readAt } from "@cpr-memory/core/kit";
import { configDir } from "../paths.ts";
import {
  headerOf,
  namesIn,
  ownerOf,
  projectDirs,
  sessionsIn,
  subagentFiles,
  touchedSince,
  transcriptIn,
} from "./layout.ts";
import { SessionReader } from "./session-reader.ts";

/** Older clients name their own folder for a project by this. */
const hashOf = (folder: string): string => createHash("sha256").update(folder).digest("hex");

/** The folder that the client told the model it was started in, for a file that was taken from its place. */
function announcedIn(transcript: string): string | undefined {
  const written = /\*\*Workspace Directories:\*\*\\n {2}- ((?:[^"\\]|\\[^n])+)\\n/.exec(
    readAt(transcript, 0, 8192).toString(),
  );
  return written?.[1]?.replaceAll("\\\\", "\\");
}

class GeminiTranscripts implements TranscriptSource {
  private readonly tmp: string;
  /** The folders that were asked about, by their hashes. */
  private readonly hashed = new Map<string, string>();

  constructor(private readonly env: Environment) {
    this.tmp = join(configDir(env), "tmp");
  }

  find(sessionId: string, folders: readonly string[]): string | undefined {
    const within = (dirs: string[]): string | undefined =>
      dirs.map((dir) => transcriptIn(join(dir, "chats"), sessionId)).find(Boolean);
    return within(this.dirsOf(folders)) ?? within(this.dirs());
  }

  identify(path: string): TranscriptRef | undefined {
    const { sessionId, isSubagent } = headerOf(path) ?? {};
    if (!sessionId) return undefined;
    const folder = dirname(path);
    const parent = isSubagent && transcriptIn(dirname(folder), basename(folder));
    if (parent) return { sessionId: basename(folder), transcript: parent };
    return { sessionId, transcript: (basename(folder) === "chats" && transcriptIn(folder, sessionId)) || path };
  }

  list(folders: readonly string[], since?: number): TranscriptRef[] {
    const chats = this.dirsOf(folders).map((dir) => join(dir, "chats"));
    const wanted = since === undefined ? () => true : touchedSince(chats, since);
    if (!wanted) return [];
    // The client copies an older folder to the new name, so the later one has the say.
    const found = new Map(chats.flatMap((folder) => [...sessionsIn(folder, wanted)]));
    return [...found].map(([sessionId, transcript]) => ({ sessionId, transcript }));
  }

  startedIn(transcript: string, folders: readonly string[]): string | undefined {
    for (const folder of folders) this.hashed.set(hashOf(folder), folder);
    const dir = dirname(dirname(transcript));
    const registered = (): string | undefined => [...projectDirs(this.env)].find(([, own]) => own === dir)?.[0];
    return ownerOf(dir) ?? registered() ?? this.hashed.get(basename(dir)) ?? announcedIn(transcript);
  }

  stat(transcript: string): { signature: string; modified: number } | undefined {
    const stats = statSync(transcript, { throwIfNoEntry: false });
    if (!stats?.isFile()) return undefined;
    const sides = this.sidesOf(transcript).map((path) => statSync(path, { throwIfNoEntry: false })?.size ?? 0);
    return {
      signature: [stats.size, stats.mtimeMs, sides.reduce((a, b) => a + b, 0)].join(":"),
      modified: stats.mtimeMs,
    };
  }

  read(transcript: string, cursor: unknown): Reading {
    return new SessionReader(transcript, this.sidesOf(transcript), this.startedIn(transcript, []) ?? "", cursor);
  }

  private sidesOf(transcript: string): string[] {
    const header = headerOf(transcript);
    return header ? subagentFiles(transcript, header.sessionId) : [];
  }

  private dirs(): string[] {
    return namesIn(this.tmp).flatMap((name) => (name.includes(".") ? [] : join(this.tmp, name)));
  }

  private dirsOf(folders: readonly string[]): string[] {
    for (const folder of folders) this.hashed.set(hashOf(folder), folder);
    const owners = new Map([...projectDirs(this.env)].map(([folder, dir]) => [dir, folder]));
    const named = this.dirs().filter((dir) => {
      const owner = owners.get(dir) ?? ownerOf(dir);
      return owner !== undefined && folders.some((folder) => isInside(folder, owner));
    });
    return [...folders.map((folder) => join(this.tmp, hashOf(folder))), ...named];
  }
}

export function transcriptSource(env: Environment): TranscriptSource {
  return new GeminiTranscripts(env);
}
