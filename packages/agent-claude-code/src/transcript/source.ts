import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import type { Environment } from "@cpr-memory/core";
import {
  changedSince,
  ifPresent,
  namesIn,
  type Reading,
  type TranscriptRef,
  type TranscriptSource,
  text,
} from "@cpr-memory/core/kit";
import { configDir, projectSlug } from "../paths.ts";
import { ForkFinder } from "./forks.ts";
import { headOf } from "./head.ts";
import { sessionIdOf, sessionOf, subagentFiles } from "./layout.ts";
import { SessionReader } from "./session-reader.ts";

/** A slug is cut at this length, and given a hash. */
const SLUG_PREFIX = 200;

class ClaudeCodeTranscripts implements TranscriptSource {
  private readonly forks = new ForkFinder();

  constructor(private readonly projects: string) {}

  find(sessionId: string, folders: readonly string[]): string | undefined {
    const name = `${sessionId}.jsonl`;
    const within = (slugs: string[]): string | undefined =>
      slugs.map((slug) => join(this.projects, slug, name)).find((path) => existsSync(path));
    return sessionIdOf(name) && (within(folders.map(projectSlug)) ?? within(this.slugs()));
  }

  identify(path: string): TranscriptRef | undefined {
    const { first = {}, recognised } = headOf(path);
    if (!recognised && statSync(path).size > 0) return undefined;
    const recorded = sessionIdOf(`${text(first.sessionId)}.jsonl`);
    if (!basename(path).startsWith("agent-")) return { sessionId: sessionOf(path, first), transcript: path };
    const parents = [join(dirname(path), `${recorded}.jsonl`), `${dirname(dirname(path))}.jsonl`];
    const parent = parents.find((each) => basename(each) === `${recorded}.jsonl` && existsSync(each));
    return { sessionId: sessionOf(parent ?? path, parent ? first : {}), transcript: parent ?? path };
  }

  list(folders: readonly string[], since?: number): TranscriptRef[] {
    const roots = folders.map((folder) => `${projectSlug(folder)}-`.slice(0, SLUG_PREFIX));
    const found: TranscriptRef[] = [];
    for (const slug of this.slugs().filter((each) => roots.some((root) => `${each}-`.startsWith(root)))) {
      const folder = join(this.projects, slug);
      if (!changedSince(folder, since)) continue;
      for (const name of namesIn(folder)) {
        const sessionId = sessionIdOf(name);
        if (sessionId) found.push({ sessionId, transcript: folder + sep + name });
      }
    }
    return found;
  }

  startedIn(transcript: string, folders: readonly string[]): string | undefined {
    const { first, unreadable } = headOf(transcript);
    if (!first && !unreadable) return undefined;
    const slug = basename(dirname(transcript));
    const cwd = text(first?.cwd);
    // Different folders can have one slug, so the record decides. If it names a third place, the file was moved here.
    return projectSlug(cwd) === slug ? cwd : (folders.find((folder) => projectSlug(folder) === slug) ?? cwd);
  }

  stat(transcript: string): { signature: string; modified: number } | undefined {
    const stats = statSync(transcript, { throwIfNoEntry: false });
    if (!stats?.isFile()) return undefined;
    const { folder, names } = subagentFiles(transcript);
    const sides = names.reduce(
      (sum, name) => sum + (statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0),
      0,
    );
    return { signature: `${stats.size}:${stats.mtimeMs}:${sides}`, modified: stats.mtimeMs };
  }

  read(transcript: string, cursor: unknown): Reading {
    return new SessionReader(transcript, cursor, () => this.forks.ancestorsOf(transcript));
  }

  private slugs(): string[] {
    const entries = ifPresent(() => readdirSync(this.projects, { withFileTypes: true })) ?? [];
    return entries.filter((entry) => !entry.isFile()).map(({ name }) => name);
  }
}

export function transcriptSource(env: Environment): TranscriptSource {
  return new ClaudeCodeTranscripts(join(configDir(env), "projects"));
}
