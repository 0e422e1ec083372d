import { hash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { ifPresent } from "../../base/files/read.ts";
import type { Document, Entry } from "../../model/documents/document.ts";
import { withoutMarks } from "../../model/documents/stamp.ts";
import type { FileRef } from "../../model/spaces.ts";
import type { MemoryFiles } from "./files.ts";

/** Who wrote a line or a session log, and the generation of the commit that says so. */
export type Credit = [authors: string, generation: number];

/** What history knows about authors and stamps do not. Sync writes it, and can rebuild it. */
export interface CreditTable {
  credits: Record<string, Credit>;
  /** By the key of a path: it changes whenever a credit in that file does. */
  revisions: Record<string, string>;
}

export interface CreditedLine {
  /** Its entry's id, or whatever else tells it from the same words elsewhere. */
  owner: string;
  text: string;
  /** Its offset in the file. */
  start: number;
  /** Ticking a task or dating it does not make one its author. */
  isBookkeeping: boolean;
}

const BOOKKEEPING = ["status", "owner", "assignee", "started", "completed", "resolved", "superseded by", "last used"];

export const creditKey = (owner: string, text: string): string =>
  hash("sha256", `${owner}\n${text}`, "base64url").slice(0, 10);

export const pathKey = (path: string): string => creditKey("/", path);

export const creditsFile = (dir: string): string => join(dir, "credits");

export function joinAuthors(authors: (string | undefined)[]): string | undefined {
  return [...new Set(authors.flatMap((each) => each?.split(", ") ?? []))].join(", ") || undefined;
}

/** The table as JSON. Undefined if it is missing or damaged. */
export function savedCredits(dir: string): string | undefined {
  const text = ifPresent(() => readFileSync(creditsFile(dir), "utf8")) ?? "";
  const json = text.slice(11);
  return text.startsWith(`${creditKey("", json)} `) ? json : undefined;
}

export function parseCredits(json: string | undefined): CreditTable {
  return json ? JSON.parse(json) : { credits: {}, revisions: {} };
}

/** The lines of each entry and plain block, without those of the entries inside it. */
export function creditedLines({ entries, parts, lines }: Document): Map<Entry, CreditedLine[]> {
  const starts = new Map(entries.map((entry) => [entry.from, entry]));
  const linesOf = (entry: Entry): CreditedLine[] => {
    const start = lines[entry.from]?.start ?? 0;
    const own = [{ owner: entry.id ?? "", text: entry.title, start, isBookkeeping: false }];
    if (entry.checked) own.push({ owner: entry.key, text: "[x]", start, isBookkeeping: true });
    for (let line = entry.from + 1; line < entry.to; line = starts.get(line)?.to ?? line + 1) {
      const text = withoutMarks(lines[line]?.text ?? "").trim();
      if (starts.has(line) || /^[\s`~|:>*_=-]*$/.test(text)) continue;
      const field = entry.fields.find(({ from }) => from === line);
      const owner = field ? entry.key : (entry.id ?? "");
      own.push({ owner, text, start: lines[line]?.start ?? 0, isBookkeeping: BOOKKEEPING.includes(field?.name ?? "") });
    }
    return own;
  };
  const all = [...entries, ...parts.filter((part) => starts.get(part.from) !== part)];
  return new Map(all.map((entry) => [entry, linesOf(entry)]));
}

/** A side of a conflict belongs to whoever wrote what sets it apart. */
function tellingLines(entry: Entry, lines: Map<Entry, CreditedLine[]>): CreditedLine[] {
  const own = lines.get(entry) ?? [];
  const rivals = entry.conflicted
    ? [...lines].filter(([other]) => other !== entry && other.conflicted && other.id === entry.id)
    : [];
  const shared = new Set(rivals.flatMap(([, theirs]) => theirs.map(({ text }) => text)));
  const apart = rivals.length > 0 ? own.filter(({ text }) => !shared.has(text)) : [];
  return apart.length > 0 ? apart : own.filter(({ isBookkeeping }) => !isBookkeeping);
}

/** Says who wrote the present text of shared memory, as of the last sync. Several people are joined by commas. */
export class Credits {
  private readonly dir: string;
  private loaded: { version: string; table: CreditTable } | undefined;

  constructor(files: Pick<MemoryFiles, "creditsDir">) {
    this.dir = files.creditsDir();
  }

  get file(): string {
    return creditsFile(this.dir);
  }

  /** The document with each `author` put right. */
  document(file: FileRef, document: Document): Document {
    if (!this.revision(file)) return document;
    const { credits } = this.table();
    const lines = creditedLines(document);
    const authorOf = (entry: Entry): string | undefined =>
      joinAuthors(
        tellingLines(entry, lines).map(({ owner, text }) => credits[creditKey(owner, text)]?.[0] ?? entry.author),
      );
    const credited = new Map([...lines.keys()].map((entry) => [entry, { ...entry, author: authorOf(entry) }]));
    const swap = (entry: Entry): Entry => credited.get(entry) ?? entry;
    return { ...document, entries: document.entries.map(swap), parts: document.parts.map(swap) };
  }

  /** Who wrote one line of a block that has no id. */
  line({ space }: FileRef, text: string): string | undefined {
    return space === "shared" ? this.table().credits[creditKey("", text.trim())]?.[0] : undefined;
  }

  /** `stated` is the author that the session log names. */
  log({ space, path }: FileRef, stated: string | undefined): string | undefined {
    return space === "shared" ? joinAuthors([stated, this.table().credits[pathKey(path)]?.[0]]) : stated;
  }

  /** Undefined while a file's stamps say all. */
  revision({ space, path }: FileRef): string | undefined {
    return space === "shared" ? this.table().revisions[pathKey(path)] : undefined;
  }

  /** A server outlives many syncs. */
  private table(): CreditTable {
    const stats = statSync(this.file, { throwIfNoEntry: false });
    const version = `${stats?.ino}:${stats?.ctimeMs}`;
    if (this.loaded?.version !== version) {
      this.loaded = { version, table: parseCredits(savedCredits(this.dir)) };
    }
    return this.loaded.table;
  }
}
