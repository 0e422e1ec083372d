import { setImmediate as breathe } from "node:timers/promises";
import { type Provider, provide } from "../../base/container.ts";
import { messageOf } from "../../base/errors.ts";
import { counted } from "../../base/wording.ts";
import { type Document, type Entry, parseDocument } from "../../model/documents/document.ts";
import { removeLines } from "../../model/documents/edit.ts";
import { derivedId } from "../../model/documents/ids.ts";
import type { SchemaRegistry } from "../../model/documents/registry.ts";
import { redact } from "../../model/secrets/redact.ts";
import { SPACES, type Space, vaultFolder } from "../../model/spaces.ts";
import { schemas } from "../../workspace/memory/documents.ts";
import { type EventLog, events } from "../../workspace/memory/event-log.ts";
import { files, type MemoryFiles } from "../../workspace/memory/files.ts";
import { templateFor } from "../../workspace/memory/templates.ts";
import { combine, isFrame, markOf, withIds, withoutTables } from "./combine.ts";
import type { Incoming } from "./incoming.ts";
import { ledgerOf } from "./ledger.ts";
import type { Source } from "./read-source.ts";
import { withoutSamples } from "./samples.ts";

export interface ImportResult {
  /** Each memory file that gains something. `plain` counts what was kept as text, where tasks or decisions were expected. */
  imported: {
    source: string;
    path: string;
    space: Space;
    entries: number;
    tasks: number;
    decisions: number;
    plain: number;
  }[];
  skipped: string[];
}

export class Importer {
  constructor(
    private readonly files: MemoryFiles,
    private readonly schemas: SchemaRegistry,
    private readonly events: EventLog,
  ) {}

  async import({ incoming, skipped }: Source, dryRun = false): Promise<ImportResult> {
    const result: ImportResult = { imported: [], skipped: [...skipped] };
    for (const space of SPACES) {
      const mine = incoming.filter(({ file }) => file.space === space);
      if (mine.length === 0) continue;
      const work = async (): Promise<void> => {
        const before = result.imported.length;
        const plan = await this.plan(space, mine, result);
        if (dryRun) return;
        for (const [path, text] of plan) {
          this.files.write({ space, path }, text);
          await breathe();
        }
        const count = new Set(result.imported.slice(before).map(({ path }) => path)).size;
        if (count > 0)
          await this.events.add(space, { action: "import", text: await redact(`into ${counted(count, "file")}`) });
      };
      await (dryRun ? work() : this.files.locked(space, work));
    }
    return result;
  }

  /** The new text of each file, by path. The ledger comes last, so that a killed import is finished by the next. */
  private async plan(space: Space, incoming: Incoming[], result: ImportResult): Promise<Map<string, string>> {
    const texts = new Map<string, string>();
    const ledger = ledgerOf(space);
    const seen = this.archivedIds(space);
    const lines: string[] = [];
    for (const item of incoming) {
      const id = derivedId(`${item.file.path}\n${item.text}`, 10);
      if (!item.exact && seen.has(id)) continue;
      try {
        const { text, added, marks } = await this.combined(
          item,
          texts.get(item.file.path) ?? this.files.read(item.file),
          seen,
        );
        if (text === undefined) continue;
        texts.set(item.file.path, text);
        const count = (kind: string): number => added.filter((part) => part.kind === kind && !isFrame(part)).length;
        const counts = {
          entries: added.length,
          tasks: count("task"),
          decisions: count("decision"),
          plain: count("text"),
        };
        result.imported.push({ source: item.source, path: this.files.label(item.file), space, ...counts });
        if (!item.exact)
          lines.push(`- ${item.file.path} ${[id, ...marks].map((each) => `<!-- cpr:${each} -->`).join(" ")}\n`);
      } catch (error) {
        result.skipped.push(messageOf(error));
      }
      // The lock is renewed by a timer.
      await breathe();
    }
    if (lines.length > 0)
      texts.set(ledger.path, (this.files.read(ledger) ?? "# Imports\n\n").replace(/(?<!\n)$/, "\n") + lines.join(""));
    return texts;
  }

  private async combined(
    { file, text, exact }: Incoming,
    existing: string | undefined,
    archived: ReadonlySet<string>,
  ): Promise<{ text?: string; added: Entry[]; marks: string[] }> {
    const document = await this.prepared({ source: "", file, text, exact });
    const { schema } = document;
    const parts = document.parts.filter(({ kind }) => kind !== "heading");
    const marks =
      schema.tier === "L3" ? [] : parts.filter((part) => !isFrame(part)).map((part) => markOf(file.path, part));
    const wasHere = (part: Entry): boolean =>
      archived.has(part.id ?? "") || (!exact && archived.has(markOf(file.path, part)));
    if (document.source === existing) return { added: [], marks };
    if ((existing === undefined || existing === templateFor(file)) && (exact || !parts.some(wasHere))) {
      return { text: parts.length > 0 || exact ? document.source : undefined, added: parts, marks };
    }
    const { document: combined, added } = combine(parseDocument(schema, existing ?? ""), document, wasHere);
    return { text: added.length > 0 ? combined.source : undefined, added, marks };
  }

  private async prepared({ file, text, exact }: Incoming): Promise<Document> {
    const parsed = parseDocument(this.schemas.forPath(file.path), await redact(text));
    return exact ? parsed : withIds(withoutTables(withoutSamples(parsed)), file.path);
  }

  /**
   * Takes out what a source held `before` and holds no more, unless it has been edited here. Resolves to what it holds
   * now, by memory file.
   */
  async withdraw({ incoming }: Source, before: Record<string, string[]>): Promise<Record<string, string[]>> {
    const now: Record<string, string[]> = {};
    for (const item of incoming) {
      const { file } = item;
      const marks = (await this.prepared(item)).parts.map((part) => markOf(file.path, part));
      const gone = new Set(before[file.path]?.filter((mark) => !marks.includes(mark)));
      now[file.path] = marks;
      if (gone.size === 0) continue;
      await this.files.update(file, (text = "") => {
        const document = parseDocument(this.schemas.forPath(file.path), text);
        const stale = document.parts.filter((part) => part.kind !== "heading" && gone.has(markOf(file.path, part)));
        return stale.length > 0
          ? stale.reduceRight((rest, part) => removeLines(rest, part), document).source
          : undefined;
      });
    }
    return now;
  }

  private archivedIds(space: Space): Set<string> {
    const texts = this.files.list(space, vaultFolder(space, "archive")).filter(({ path }) => path.endsWith(".md"));
    return new Set(texts.flatMap((file) => this.files.read(file)?.match(/(?<=<!-- cpr:)[a-z\d]+/g) ?? []));
  }
}

export const importer: Provider<Importer> = provide(Importer, [files, schemas, events]);
