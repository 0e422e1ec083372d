import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Provider, provide } from "../../../base/container.ts";
import { readCache } from "../../../base/files/read.ts";
import { stateDir } from "../../../workspace/context.ts";
import { marks, marksFolder, type SessionMarks } from "../../../workspace/state/session-marks.ts";
import type { Told } from "../changes.ts";

/** What a brief has put into a session's context. */
export interface Given {
  told: Told;
  /** The ids of what it shows whole. */
  shown: string[];
}

/** The shell answers only a session whose id has none but these, which are safe in a file's name. */
export const ID_CHARACTERS = "A-Za-z0-9_-";
const PLAIN_ID = new RegExp(`^[${ID_CHARACTERS}]+$`);
const SLOW_PULL_MS = 30_000;

/** The notes that the shell and Node leave each other about a session's start. Each name ends in the session's id. */
export class StartNotes {
  /** Says which installed copy of the hook answers. */
  readonly claimPrefix: string;
  /** Says what the shell printed. */
  readonly givenPrefix: string;

  constructor(
    stateDir: string,
    private readonly marks: SessionMarks,
  ) {
    this.claimPrefix = join(marksFolder(stateDir), "start.");
    this.givenPrefix = join(marksFolder(stateDir), "given.");
  }

  /** False if another installed copy of the hook has just answered this start. */
  claim(sessionId: string, copy: string): boolean {
    return !PLAIN_ID.test(sessionId) || this.marks.claim(this.claimPrefix + sessionId, copy);
  }

  /** Whether the shell answered this session's start, and nothing has caught up since. */
  isOpen(sessionId: string): boolean {
    return PLAIN_ID.test(sessionId) && existsSync(this.givenPrefix + sessionId);
  }

  /** Notes that the session's brief went out before its pull had ended. */
  awaitPull(sessionId: string): void {
    this.marks.write(sessionId, "pull", Date.now());
  }

  awaitsPull(sessionId: string): boolean {
    return typeof this.marks.read(sessionId, "pull") === "number";
  }

  /** Call it before looking for what the pull brought. While the pull may still be running, the next prompt looks again. */
  lookedForPull(sessionId: string): void {
    const age = Math.abs(Date.now() - (this.marks.read<number>(sessionId, "pull") ?? 0));
    if (!(age < SLOW_PULL_MS)) this.marks.write(sessionId, "pull", false);
  }

  /** What the shell printed. Of parallel hooks only one gets it. */
  take(sessionId: string): Given | undefined {
    if (!this.isOpen(sessionId)) return undefined;
    const given = readCache<Given>(this.givenPrefix + sessionId);
    try {
      rmSync(this.givenPrefix + sessionId, { recursive: true });
    } catch {
      return undefined;
    }
    return Array.isArray(given?.told) && Array.isArray(given.shown) ? given : { told: [], shown: [] };
  }
}

export const startNotes: Provider<StartNotes> = provide(StartNotes, [stateDir, marks]);
