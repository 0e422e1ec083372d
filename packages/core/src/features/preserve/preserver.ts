import { basename } from "node:path";
import { type Provider, provide } from "../../base/container.ts";
import { writeAtomic } from "../../base/files/write.ts";
import { type Clock, dayOf } from "../../base/time.ts";
import { counted } from "../../base/wording.ts";
import { type Document, parseDocument } from "../../model/documents/document.ts";
import { appendBlock } from "../../model/documents/edit.ts";
import { plainSchema } from "../../model/documents/schemas/plain.ts";
import { redact } from "../../model/secrets/redact.ts";
import { notArchived, textOf, withoutRanges } from "../../workspace/archive/moves.ts";
import { cleanOrEmpty } from "../../workspace/archive/supplied.ts";
import { type Held, obstaclesIn } from "../../workspace/archive/unmovable.ts";
import { clock } from "../../workspace/context.ts";
import { type InstructionFiles, instructionFiles } from "../../workspace/instruction-files.ts";
import { type EventLog, events } from "../../workspace/memory/event-log.ts";
import { files, type MemoryFiles } from "../../workspace/memory/files.ts";
import { archivableSections, type Candidate, namedSection } from "./archivable.ts";
import { type Filing, fileLearnings } from "./filing.ts";
import { parseLearnings } from "./learnings.ts";

export interface PreserveRequest {
  /** The instruction file, absolute. */
  path: string;
  /** Each is Markdown, and may come with the heading to file it under. */
  texts: { markdown: string; heading?: string }[];
  maxLines: number;
  /** Archives what would otherwise only be proposed. */
  agreed?: boolean;
  /** Headings to archive whatever the file's length. */
  archive?: string[];
  dryRun?: boolean;
}

export interface SectionMove {
  heading: string;
  lines: number;
  reason: string;
}

export interface PreserveResult extends Pick<Filing, "added" | "repeated"> {
  path: string;
  lines: number;
  maxLines: number;
  archivePath: string;
  proposed: SectionMove[];
  archived: SectionMove[];
  held: Held[];
  dryRun: boolean;
}

interface Plan {
  result: PreserveResult;
  /** In order: the archive comes first, so that a kill between the two loses nothing. */
  writes: { path: string; text: string }[];
}

const moveOf = ({ heading, from, to, reason }: Candidate): SectionMove => ({
  heading: heading.heading,
  lines: to - from,
  reason,
});

function outermost(candidates: Candidate[]): Candidate[] {
  const ordered = candidates.toSorted((a, b) => a.from - b.from);
  return ordered.filter(({ from }, index) => !ordered.slice(0, index).some(({ to }) => to > from));
}

/** Files learnings in an instruction file, and keeps that file within its limit. */
export class Preserver {
  constructor(
    private readonly instructions: InstructionFiles,
    private readonly files: MemoryFiles,
    private readonly events: EventLog,
    private readonly clock: Clock,
  ) {}

  async preserve(request: PreserveRequest): Promise<PreserveResult> {
    if (request.dryRun) return (await this.plan(request)).result;
    return this.files.locked("shared", async () => {
      const { result, writes } = await this.plan(request);
      for (const { path, text } of writes) writeAtomic(path, text);
      if (writes.length > 0) {
        const { path, added, archived } = result;
        const text = `${path}: ${counted(added.length, "learning")} filed, ${counted(archived.length, "section")} archived`;
        await this.events.add(/\.local\.md$/i.test(path) ? "private" : "shared", {
          action: "preserve",
          text: await redact(text),
        });
      }
      return result;
    });
  }

  private async plan({ path, texts, maxLines, agreed, archive = [], dryRun = false }: PreserveRequest): Promise<Plan> {
    const today = dayOf(this.clock());
    const label = this.instructions.label(path);
    const learnings = [];
    for (const { markdown, heading } of texts) {
      const parsed = parseLearnings(await cleanOrEmpty(markdown));
      learnings.push(...parsed.map((learning) => ({ ...learning, heading: learning.heading ?? heading })));
    }
    const original = this.parse(path, learnings.length > 0 ? `# ${basename(path)}\n` : "");
    const imported = this.instructions.importsOf(path).map((each) => this.parse(each, ""));
    const { document, added, repeated } = fileLearnings(original, learnings, today, imported);

    const obstacle = await obstaclesIn(document);
    const held: Held[] = [];
    const movable = (section: Candidate): boolean => {
      const reason = obstacle(section);
      if (reason) held.push({ path: label, line: section.from + 1, reason });
      return !reason;
    };
    const named = archive.map((name) => namedSection(document, name, label)).filter(movable);
    const tooLong = withoutRanges(document, outermost(named)).lines.length > maxLines;
    const due = tooLong ? archivableSections(document, today).filter(movable) : [];
    const moving = outermost(agreed ? [...named, ...due] : named);
    const proposed = agreed
      ? []
      : due.filter(({ from }) => !moving.some((each) => each.from <= from && from < each.to));
    const after = withoutRanges(document, moving);

    const archivePath = path.replace(/(?:\.md)?$/i, "-Archive.md");
    const moved = moving.map((section) => textOf(document, section));
    const writes = moved.length > 0 ? this.archiveWrites(archivePath, moved, today) : [];
    if (after !== original) writes.push({ path, text: after.source });
    const result = {
      path: label,
      added,
      repeated,
      lines: after.lines.length,
      maxLines,
      archivePath: this.instructions.label(archivePath),
      proposed: proposed.map(moveOf),
      archived: moving.map(moveOf),
      held,
      dryRun,
    };
    return { result, writes };
  }

  /** The archive lies beside the file, so that git carries the two together. */
  private archiveWrites(path: string, texts: string[], today: string): Plan["writes"] {
    const archive = this.parse(path, `# ${basename(path, ".md").replace("-", " ")}\n`);
    const fresh = notArchived(archive, texts);
    const title = `Archived: ${today}`;
    const latest = archive.blocks.findLast(({ heading }) => heading.startsWith("Archived: "));
    const blocks = latest?.heading === title ? fresh : [`## ${title}`, ...fresh];
    return fresh.length > 0 ? [{ path, text: appendBlock(archive, blocks.join("\n\n")).source }] : [];
  }

  private parse(path: string, whenAbsent: string): Document {
    return parseDocument(plainSchema, this.instructions.read(path) ?? whenAbsent);
  }
}

export const preserver: Provider<Preserver> = provide(Preserver, [instructionFiles, files, events, clock]);
