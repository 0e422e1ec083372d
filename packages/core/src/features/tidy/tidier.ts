import { type Provider, provide } from "../../base/container.ts";
import { type Clock, dayOf } from "../../base/time.ts";
import { counted } from "../../base/wording.ts";
import { splitLines } from "../../model/documents/lines.ts";
import { redact } from "../../model/secrets/redact.ts";
import { type FileRef, NOTES, SCRATCHPAD, TODO } from "../../model/spaces.ts";
import { type Held, obstaclesIn } from "../../workspace/archive/unmovable.ts";
import { type ArchiveKind, writeArchives } from "../../workspace/archive/vault.ts";
import { clock } from "../../workspace/context.ts";
import { documents, type MemoryDocuments } from "../../workspace/memory/documents.ts";
import { type EventLog, events } from "../../workspace/memory/event-log.ts";
import { files, type MemoryFiles } from "../../workspace/memory/files.ts";
import { planTidy, type Source, type TidyOptions, type TidyPlan } from "./plan.ts";

export interface TidyResult {
  moved: { kind: ArchiveKind; title: string; lines: number; from: string; to: string }[];
  /** The scratchpad's text, if it went into NOTES.md. */
  shared: string | null;
  held: Held[];
  dryRun: boolean;
}

/** Moves old notes, completed tasks and the scratchpad to the archives. */
export class Tidier {
  constructor(
    private readonly files: MemoryFiles,
    private readonly documents: MemoryDocuments,
    private readonly events: EventLog,
    private readonly clock: Clock,
  ) {}

  async tidy(options: TidyOptions, dryRun = false): Promise<TidyResult> {
    const plan = dryRun
      ? await this.plan(options)
      : await this.files.locked("shared", async () => this.apply(await this.plan(options)));
    const label = (file: FileRef): string => this.files.label(file);
    return {
      moved: plan.moves.map(({ kind, title, text, source, archive }) => ({
        kind,
        title,
        lines: splitLines(text).length,
        from: label(source),
        to: label(archive),
      })),
      shared: plan.shared ?? null,
      held: plan.held.map(({ file, line, reason }) => ({ path: label(file), line, reason })),
      dryRun,
    };
  }

  private async plan(options: TidyOptions): Promise<TidyPlan> {
    const source = async (file: FileRef): Promise<Source> => {
      const document = this.documents.read(file);
      return { document, obstacle: await obstaclesIn(document) };
    };
    const sources = { notes: await source(NOTES), tasks: await source(TODO), scratchpad: await source(SCRATCHPAD) };
    return planTidy(sources, options, dayOf(this.clock()));
  }

  private async apply(plan: TidyPlan): Promise<TidyPlan> {
    writeArchives(this.files, plan.moves);
    for (const { file, text } of plan.writes) this.files.write(file, text);

    const count = (kind: ArchiveKind): number => plan.moves.filter((move) => move.kind === kind).length;
    if (count("notes") + count("tasks") > 0) {
      const text = `archived ${counted(count("notes"), "section")} of notes and ${counted(count("tasks"), "completed task")}`;
      await this.events.add("shared", { action: "tidy", text: await redact(text) });
    }
    if (plan.shared)
      await this.events.add("shared", { action: "tidy", text: await redact("added a scratchpad to NOTES.md") });
    if (count("scratchpad") > 0)
      await this.events.add("private", { action: "tidy", text: await redact("cleared the scratchpad") });
    return plan;
  }
}

export const tidier: Provider<Tidier> = provide(Tidier, [files, documents, events, clock]);
