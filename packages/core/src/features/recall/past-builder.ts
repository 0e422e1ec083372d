import { type Provider, provide } from "../../base/container.ts";
import { readKeyed, writeKeyed } from "../../base/files/keyed-file.ts";
import { fingerprint } from "../../base/files/read.ts";
import { VERSION } from "../../base/version.ts";
import type { FileRef } from "../../model/spaces.ts";
import { files, type MemoryFiles } from "../../workspace/memory/files.ts";
import { type NewReader, newReader } from "../../workspace/memory/reader.ts";
import { type SessionCatalog, sessionCatalog } from "../../workspace/memory/session-catalog.ts";
import { logsOf } from "../../workspace/memory/session-rows.ts";
import { logNumbered, type PastLog, SOURCE } from "./past-table.ts";
import { sessionReminders, toLine } from "./reminders.ts";
import { type RecallSources, recallSources } from "./sources.ts";

/** More than a look-up gives, since some may have changed by then. */
const LOGS_PER_KEY = 8;

/** The version of cpr that built a table, and the catalog's epoch. */
type Source = [version: string, epoch: string];

/** All that a table's lines can be asked for: each key with a colon, and each two or three words in a row. */
function keysIn(lines: string): Set<string> {
  const found = new Set<string>();
  for (const line of lines.split("\n")) {
    const keys = line.slice(0, line.indexOf("\t")).trim().split(" ");
    for (const key of keys) if (key.includes(":")) found.add(key);
    const words = keys.filter((key) => !key.includes(":"));
    for (const length of [2, 3])
      for (let end = length; end <= words.length; end++) found.add(words.slice(end - length, end).join(" "));
  }
  return found;
}

function tableOf(logs: PastLog[]): Map<string, unknown> {
  const lists = new Map<string, number[]>();
  for (const [number, [, , lines]] of logs.entries())
    for (const key of keysIn(lines)) {
      const list = lists.get(key) ?? [];
      if (list.length < LOGS_PER_KEY) list.push(number);
      lists.set(key, list);
    }
  return new Map<string, unknown>([...lists, ...logs.map((log, number) => [logNumbered(number), log] as const)]);
}

/** Builds the reminders of all sessions: a large table once in each epoch, and a small one of what changed since. */
export class PastBuilder {
  constructor(
    private readonly sources: RecallSources,
    private readonly newReader: NewReader,
    private readonly files: MemoryFiles,
    private readonly catalog: SessionCatalog,
  ) {}

  async build(): Promise<void> {
    const { epoch, sessions } = this.catalog.changes();
    const source: Source = [VERSION, epoch];
    const [changed, all] = this.sources.pastTables;
    const saved = readKeyed(all, (table) => table.get<Source>(SOURCE));
    if (String(saved) !== String(source)) await this.write(all, this.catalog.recent().flatMap(logsOf), source);
    await this.write(changed, sessions.flatMap(logsOf), source);
  }

  /** Reads only the logs that changed since the table was last written. */
  private async write(path: string, listed: FileRef[], source: Source): Promise<void> {
    const { files } = this;
    const reader = this.newReader();
    const known = this.logsIn(path);
    const logs: PastLog[] = [];
    for (const file of listed) {
      const absolute = files.absolute(file);
      const [stamp, saved] = [fingerprint(absolute), known.get(absolute)];
      if (saved?.[1] === stamp) logs.push(saved);
      else {
        const reminders = sessionReminders(await reader.log(file), files.label(file), false, file.space === "shared");
        logs.push([absolute, stamp, reminders.map(toLine).join("")]);
      }
    }
    writeKeyed(path, tableOf(logs).set(SOURCE, source));
  }

  private logsIn(path: string): Map<string, PastLog> {
    const entries = readKeyed(path, (table) => (table.get<Source>(SOURCE)?.[0] === VERSION ? table.entries() : []));
    const logs = entries?.flatMap(([key, value]) => (/^\t\d/.test(key) ? [value as PastLog] : []));
    return new Map(logs?.map((log) => [log[0], log]));
  }
}

export const pastBuilder: Provider<PastBuilder> = provide(PastBuilder, [
  recallSources,
  newReader,
  files,
  sessionCatalog,
]);
