import { rmSync } from "node:fs";
import { join } from "node:path";
import { type Provider, provide } from "../../base/container.ts";
import { CprError } from "../../base/errors.ts";
import { isInside, realPath } from "../../base/files/paths.ts";
import { readText } from "../../base/files/read.ts";
import type { SchemaRegistry } from "../../model/documents/registry.ts";
import { mergeFile } from "../../model/merge/file.ts";
import { type FileRef, SPACES } from "../../model/spaces.ts";
import { documents, type MemoryDocuments, schemas } from "../memory/documents.ts";
import { files, type MemoryFiles } from "../memory/files.ts";
import { writeSessionIndex } from "../memory/session-index.ts";
import { templateFor } from "../memory/templates.ts";
import { noteWritten } from "../memory/unsynced.ts";
import { type Background, background } from "./background.ts";
import { type FailureLog, failures } from "./failure-log.ts";
import { clearBoard, Outbox } from "./outbox.ts";
import { foundIn, type OutboxPlaces } from "./outbox-places.ts";

/** A hook is waiting. What is not taken in stays for the next. */
const WAIT_MS = 1000;

/** Takes what was recorded in a sandbox into the memory, and has it synced. */
export class Intake {
  constructor(
    private readonly files: MemoryFiles,
    private readonly documents: MemoryDocuments,
    private readonly schemas: SchemaRegistry,
    private readonly background: Background,
    private readonly failures: FailureLog,
  ) {}

  async takeIn(places: OutboxPlaces): Promise<void> {
    const boxes = foundIn(places)
      .map((folder) => new Outbox(folder))
      .filter((box) => box.isGenuine());
    if (boxes.length === 0) return;
    const failed = (error: unknown): void => this.failures.add("taking in what was recorded in a sandbox", error);
    for (const box of boxes) {
      const empty = async (): Promise<void> => {
        const edited = SPACES.flatMap((space) => box.list(space).map((path) => ({ space, path })));
        let left = 0;
        for (const file of edited) {
          await this.merge(box, file).catch((error) => {
            left++;
            failed(error);
          });
        }
        if (edited.some(({ path }) => path.startsWith("vault/sessions/"))) await writeSessionIndex(this.files);
        if (left > 0) return;
        // The lock and the ignore file go last, so that nothing can be written or committed in between.
        for (const name of ["edited", "base", "seal", ""])
          rmSync(join(box.folder, name), { recursive: true, force: true });
      };
      await box.locked(empty, WAIT_MS).catch(failed);
    }
    clearBoard(places);
    await this.background.syncSoon();
  }

  /** Merging the same edit again changes nothing, so a killed run only leaves work for the next. */
  private async merge(box: Outbox, file: FileRef): Promise<void> {
    const { files, documents } = this;
    const paths = [box.path("base", file), box.path("edited", file)] as const;
    // A link would have this process read, for the sandbox, what the sandbox may not.
    if (!paths.every((path) => isInside(realPath(box.folder), realPath(path)))) {
      throw new CprError(`${box.folder} holds a symbolic link, which cpr does not follow.`);
    }
    const [base, text] = paths.map((path) => readText(path));
    const apply = (): void => {
      const [current, before] = [files.read(file), documents.read(file)];
      // Both sides began a file that was absent from its template.
      const common = current === undefined ? base : (base ?? templateFor(file));
      const merged = mergeFile(this.schemas.forPath(file.path), common, { text: current }, { text });
      if (merged === undefined || merged === current) return;
      files.write(file, merged);
      noteWritten(files, file, before, documents.read(file));
    };
    await files.locked(file.space, apply, WAIT_MS);
    for (const path of paths.toReversed()) rmSync(path, { force: true });
  }
}

export const intake: Provider<Intake> = provide(Intake, [files, documents, schemas, background, failures]);
