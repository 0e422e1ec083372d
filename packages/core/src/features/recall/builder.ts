import { type Provider, provide } from "../../base/container.ts";
import { writeAtomic } from "../../base/files/write.ts";
import { withoutFixed } from "../../model/session-log/fixed.ts";
import { DECISIONS, type FileRef } from "../../model/spaces.ts";
import { files, type MemoryFiles } from "../../workspace/memory/files.ts";
import { type NewReader, newReader } from "../../workspace/memory/reader.ts";
import { type SessionCatalog, sessionCatalog } from "../../workspace/memory/session-catalog.ts";
import { logsOf } from "../../workspace/memory/session-rows.ts";
import { decisionReminders, failureReminders, type KeyedReminder, sessionReminders, toLine } from "./reminders.ts";
import { type RecallSources, recallSources } from "./sources.ts";

const LIVE_SESSIONS = 5;

export class RecallBuilder {
  constructor(
    private readonly sources: RecallSources,
    private readonly newReader: NewReader,
    private readonly files: MemoryFiles,
    private readonly catalog: SessionCatalog,
  ) {}

  async buildLive(): Promise<Buffer> {
    const { sources, files } = this;
    const reader = this.newReader();
    const stamp = sources.stamp();
    const reminders: KeyedReminder[][] = [];
    for (const file of sources.failures())
      reminders.push(failureReminders(await reader.document(file), files.label(file)));
    reminders.push(decisionReminders(await reader.document(DECISIONS), files.label(DECISIONS)));
    const recent = this.catalog.recent({ limit: LIVE_SESSIONS }).flatMap(logsOf);
    const logs = await withoutFixed(await Promise.all(recent.map((file) => reader.log(file))));
    for (const [index, log] of logs.entries()) {
      const file = recent[index] as FileRef;
      reminders.push(sessionReminders(log, files.label(file), true, file.space === "shared"));
    }
    const table = Buffer.from(stamp + reminders.flat().map(toLine).join(""));
    reader.attempt(() => writeAtomic(sources.liveTable, table, { flush: false }));
    return table;
  }
}

export const recallBuilder: Provider<RecallBuilder> = provide(RecallBuilder, [
  recallSources,
  newReader,
  files,
  sessionCatalog,
]);
