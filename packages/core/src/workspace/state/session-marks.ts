import { readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Provider, provide } from "../../base/container.ts";
import { codeOf } from "../../base/errors.ts";
import { makeFolder, writeInPlace } from "../../base/files/privacy.ts";
import { ifPresent, namesIn, readCache } from "../../base/files/read.ts";
import { writeCache } from "../../base/files/write.ts";
import { slugOf } from "../../model/spaces.ts";
import { stateDir } from "../context.ts";

/** The client deletes a transcript after 30 days, and then its session cannot be resumed. */
const KEPT_MS = 31 * 24 * 3600 * 1000;
/** Two installed copies of a hook are started together. */
const TOGETHER_MS = 10_000;

export const marksFolder = (stateDir: string): string => join(stateDir, "cache", "hooks");

/** What hooks remember of each session from one call to the next. It can be deleted: something is then said twice. */
export class SessionMarks {
  private readonly root: string;

  constructor(stateDir: string) {
    this.root = marksFolder(stateDir);
  }

  /** True the first time that it is asked about `subject` in this session, even among parallel hooks. */
  first(sessionId: string, subject: string): boolean {
    return this.create(this.path(sessionId, `said-${digest(subject)}`), "");
  }

  /** False if another installed copy of the hook has just taken on this same payload. */
  answers(sessionId: string, payload: string, installedBy: string): boolean {
    return this.claim(this.path(sessionId, `event-${digest(payload)}`), installedBy);
  }

  /** The same, for a mark at `path`. */
  claim(path: string, installedBy: string): boolean {
    const age = Math.abs(Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()));
    if (age > TOGETHER_MS) rmSync(path, { force: true });
    const mark = `by ${installedBy}`;
    if (this.create(path, mark)) return true;
    // It is empty while the other copy is still writing it. Anything but a mark is damage.
    const found = ifPresent(() => readFileSync(path, "utf8")) ?? mark;
    return found === mark || !/^(?:by |$)/.test(found);
  }

  read<T>(sessionId: string, name: string): T | undefined {
    return readCache<T>(this.path(sessionId, `${name}.json`));
  }

  write(sessionId: string, name: string, value: unknown): void {
    writeCache(this.path(sessionId, `${name}.json`), value);
  }

  /** Adds to a list that parallel hooks all see in one order. False if it cannot be written. */
  note(sessionId: string, list: string, value: object): boolean {
    const path = this.path(sessionId, `list-${digest(list)}`);
    try {
      makeFolder(join(path, ".."));
      // A new line first, in case the last writer was killed.
      writeInPlace(path, `\n${JSON.stringify(value)}`, "a");
      return true;
    } catch {
      return false;
    }
  }

  notes<T>(sessionId: string, list: string): T[] {
    const text = ifPresent(() => readFileSync(this.path(sessionId, `list-${digest(list)}`), "utf8")) ?? "";
    return text.split("\n").flatMap((line) => {
      try {
        return line.startsWith("{") ? [JSON.parse(line)] : [];
      } catch {
        return [];
      }
    });
  }

  /** Drops the marks of sessions that cannot come back. */
  sweep(): void {
    for (const name of namesIn(this.root)) {
      const changed = statSync(join(this.root, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
      if (Date.now() - changed > KEPT_MS) rmSync(join(this.root, name), { recursive: true, force: true });
    }
  }

  private path(sessionId: string, name: string): string {
    return join(this.root, slugOf(sessionId) || "unnamed", name);
  }

  /** Where no mark can be made, saying a thing twice is better than never. */
  private create(path: string, content: string): boolean {
    try {
      makeFolder(join(path, ".."));
    } catch {
      return true;
    }
    try {
      writeInPlace(path, content, "wx");
      return true;
    } catch (error) {
      return codeOf(error) !== "EEXIST";
    }
  }
}

/** FNV-1a. Loading node:crypto would take a fifth of a hook's time, and a collision only silences one remark. */
function digest(text: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return (hash >>> 0).toString(36);
}

export const marks: Provider<SessionMarks> = provide(SessionMarks, [stateDir]);
