import { CprError } from "../../../base/errors.ts";
import { redact } from "../../../model/secrets/redact.ts";
import { type FileRef, isDerived } from "../../../model/spaces.ts";
import type { EventLog } from "../../../workspace/memory/event-log.ts";
import type { MemoryFiles } from "../../../workspace/memory/files.ts";
import type { Engines } from "../engines.ts";
import { failuresOf, requireSynced } from "../report.ts";
import type { Sync } from "../sync.ts";
import { memoryFile } from "./versions.ts";

/** Deletes files on every machine. History keeps them. */
export class Remover {
  constructor(
    private readonly files: MemoryFiles,
    private readonly events: EventLog,
    private readonly engines: Engines,
    private readonly sync: Sync,
  ) {}

  /** Returns the labels of what was deleted. */
  async remove(paths: string[], warn: (message: string) => void): Promise<string[]> {
    const named: FileRef[] = [];
    for (const typed of paths) named.push(await this.existing(typed));
    for (const space of new Set(named.map((file) => file.space))) {
      const remove = named.flatMap((file) => (file.space === space ? file.path : []));
      const results = await this.sync.all({ spaces: [space], remove, confirm: remove });
      const left = remove.filter((path) => this.files.read({ space, path }) !== undefined);
      if (left.length > 0) {
        requireSynced(results, "Nothing was deleted.");
        throw new CprError(`${left.join(", ")} changed meanwhile or cannot be deleted. \`cpr sync\` says which.`);
      }
      await this.events.add(space, { action: "rm", text: await redact(remove.join(", ")) });
      for (const failure of failuresOf(results))
        warn(`${failure} It is deleted here, and the next sync passes that on.`);
    }
    return named.map((file) => this.files.label(file));
  }

  /** A file that was already deleted by hand counts, as long as history has it. */
  private async existing(typed: string): Promise<FileRef> {
    const file = memoryFile(this.files, typed);
    if (isDerived(file)) throw new CprError(`${typed} is rebuilt from the logs beside it, so it cannot be deleted.`);
    const isHere = this.files.read(file) !== undefined;
    if (isHere || (await this.engines[file.space].read(({ tree }) => tree.has(file.path)))) return file;
    throw new CprError(`${typed}: no such memory file.`);
  }
}
