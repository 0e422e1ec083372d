import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Provider, provide } from "../../base/container.ts";
import { messageOf } from "../../base/errors.ts";
import { writeInPlace } from "../../base/files/privacy.ts";
import { readCache } from "../../base/files/read.ts";
import { renamePatiently, writeCache } from "../../base/files/write.ts";
import { type Clock, timestamp } from "../../base/time.ts";
import { oneLine, shorten } from "../../base/wording.ts";
import { SettingsError } from "../config/settings-error.ts";
import { clock, stateDir } from "../context.ts";

export interface HookFailure {
  time: string;
  /** The hook's moment, or the worker's step. */
  during: string;
  message: string;
}

const MAX_BYTES = 128 * 1024;
const RECENT_MS = 7 * 24 * 3600 * 1000;

/** A failure in one line that a model may be shown. */
export function causeOf(error: unknown): string {
  return error instanceof SettingsError ? error.unquoted : oneLine(messageOf(error));
}

/** Where hooks and the worker put what they must not throw. It never throws itself. */
export class FailureLog {
  readonly path: string;
  private readonly reportedFile: string;

  constructor(
    stateDir: string,
    private readonly clock: Clock,
  ) {
    this.path = join(stateDir, "hook.log");
    this.reportedFile = join(stateDir, "hook-log-reported.json");
  }

  add(during: string, error: unknown): void {
    try {
      if ((statSync(this.path, { throwIfNoEntry: false })?.size ?? 0) > MAX_BYTES)
        renamePatiently(this.path, `${this.path}.1`);
      writeInPlace(this.path, `${timestamp(this.clock())} ${during}: ${shorten(causeOf(error), 500)}\n`, "a");
    } catch {
      // A read-only or full disk leaves nowhere to say so.
    }
  }

  /** The last week's failures, oldest first. */
  recent(): HookFailure[] {
    let text: string;
    try {
      text = readFileSync(this.path, "utf8");
    } catch {
      return [];
    }
    const since = this.clock().getTime() - RECENT_MS;
    return [...text.matchAll(/^(\S+) ([^:\n]+): (.*)$/gm)]
      .map(([, time = "", during = "", message = ""]) => ({ time, during, message }))
      .filter(({ time }) => Date.parse(time) >= since);
  }

  /** Those that no brief has mentioned yet. With `consume`, the caller's brief is about to. */
  unreported(consume: boolean): HookFailure[] {
    const all = this.recent();
    if (all.length === 0) return all;
    const reported = JSON.stringify(readCache(this.reportedFile));
    const fresh = all.slice(all.findLastIndex((failure) => JSON.stringify(failure) === reported) + 1);
    if (consume && fresh.length > 0) writeCache(this.reportedFile, fresh.at(-1));
    return fresh;
  }
}

export const failures: Provider<FailureLog> = provide(FailureLog, [stateDir, clock]);
