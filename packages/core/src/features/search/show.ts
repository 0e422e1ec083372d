import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { type Provider, provide } from "../../base/container.ts";
import { CprError, isExpected, UsageError } from "../../base/errors.ts";
import { shorten } from "../../base/wording.ts";
import { parseDocument } from "../../model/documents/document.ts";
import { idOf } from "../../model/documents/ids.ts";
import type { SchemaRegistry } from "../../model/documents/registry.ts";
import { supersededAmong } from "../../model/documents/schemas/decisions.ts";
import { isCorrections, SPACES } from "../../model/spaces.ts";
import { Credits } from "../../workspace/memory/credits.ts";
import { schemas } from "../../workspace/memory/documents.ts";
import { type Lessons, lessons } from "../../workspace/memory/lessons.ts";
import { type SessionCatalog, sessionCatalog } from "../../workspace/memory/session-catalog.ts";
import type { SearchedFile } from "./areas.ts";
import { lineOfLesson } from "./lesson-units.ts";
import { mentionedFiles, missingFiles } from "./mentions.ts";
import { redactedLines } from "./redacted.ts";
import { type SearchedFiles, searchedFiles } from "./searched-files.ts";
import { conversationStart } from "./session-units.ts";

const WHOLE_FILE = 200;
const WINDOW = 40;
/** The shortest beginning of a session's id that stands for it. */
const SESSION_PREFIX = 6;

export interface Window {
  /** The first line to show, from 1. */
  line?: number;
  lines?: number;
}

export interface Shown {
  path: string;
  /** The first and the last line shown, from 1. */
  line: number;
  endLine: number;
  totalLines: number;
  text: string;
  /** Only for an entry. */
  id?: string;
  kind?: string;
  author?: string;
  mark?: "superseded";
  missingFiles: string[];
}

/** Shows an entry or a part of a file, redacted. It reads only what search reads. */
export class Viewer {
  constructor(
    private readonly files: SearchedFiles,
    private readonly schemas: SchemaRegistry,
    private readonly sessions: SessionCatalog,
    private readonly lessons: Lessons,
  ) {}

  /** `target` is an id, a path, or a path and a line such as `.cpr/NOTES.md:12`. `cwd` is where a path may start from. */
  async show(target: string, window: Window = {}, cwd: string = this.files.root): Promise<Shown> {
    if (target.trim() === "" || target.length > 4096 || target.includes("\0")) {
      throw new UsageError("Give an entry's id or a file's path, as search prints them.");
    }
    const [, path = target, at] = /^(.+):(\d{1,9})$/.exec(target) ?? [];
    const file = await this.fileAt(path, cwd);
    if (file) return this.part(file, window, at === undefined ? undefined : Number(at));
    const id = target.replace(/^cpr:/, "").toLowerCase();
    const entry = /^[a-z\d]{4,32}$/.test(id) ? await this.entry(id) : undefined;
    if (entry) return entry;
    const lesson = /^[a-z\d]{6}$/.test(id) ? await this.lesson(id) : undefined;
    if (lesson) return lesson;
    const session = this.session(target);
    if (session) return this.part(session, window);
    throw new CprError(`Memory has no entry, session or file "${shorten(target, 200)}". Search gives ids and paths.`);
  }

  private async fileAt(typed: string, cwd: string): Promise<SearchedFile | undefined> {
    const { memory, root } = this.files;
    const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();
    const places = [resolve(cwd, typed), resolve(root, typed)].filter(isFile);
    for (const place of places) {
      const file =
        memory.locate(place) ?? (await this.files.projectFiles()).find((each) => this.files.absolute(each) === place);
      if (file) return file;
    }
    const file = memory.locate(typed);
    return file && isFile(memory.absolute(file)) ? file : undefined;
  }

  private session(id: string): SearchedFile | undefined {
    const exact = this.sessions.find(id);
    if (exact || id.length < SESSION_PREFIX) return exact?.file;
    const matches = this.sessions
      .recent()
      .filter(({ sessionId, file }) => sessionId?.startsWith(id) || file.path.endsWith(`-${id}.md`));
    if (matches.length > 1)
      throw new CprError(`"${id}" fits ${matches.length} sessions. Give more of the id, or the path.`);
    return matches[0]?.file;
  }

  /** Live files come first: the vault may hold an older copy of the same entry. */
  private async entry(id: string): Promise<Shown | undefined> {
    const all = SPACES.flatMap((space) => this.files.memory.list(space))
      .map((file) => ({ file, schema: this.schemas.forPath(file.path) }))
      .filter(({ file, schema }) => !isCorrections(file) && schema.name !== "session" && schema.name !== "raw")
      .sort((a, b) => a.schema.tier.localeCompare(b.schema.tier));
    const credits = new Credits(this.files.memory);
    for (const { file, schema } of all) {
      const text = this.readable(file);
      // cpr's own files in the vault have only stamped entries, and there may be years of them.
      if (schema.tier === "L3" && !this.schemas.outside.includes(schema) && !text.includes(`cpr:${id} `)) continue;
      const lines = await this.linesOf(text);
      const { entries, parts } = credits.document(file, parseDocument(schema, lines.join("\n")));
      const found = entries.find((entry) => idOf(entry) === id) ?? parts.find((part) => part.id === id);
      if (!found) continue;
      const mark = found.kind === "decision" && supersededAmong(entries).has(found) ? "superseded" : undefined;
      return { ...this.shown(file, lines, found.from, found.to), id, kind: found.kind, author: found.author, mark };
    }
    return undefined;
  }

  private async lesson(id: string): Promise<Shown | undefined> {
    const found = (await this.lessons.stored()).find((lesson) => lesson.id === id);
    if (!found) return undefined;
    const file: SearchedFile = { space: "private", path: found.path };
    const lines = await this.linesOf(this.readable(file));
    const from = lineOfLesson(lines, found.text);
    const to = lines.findIndex((line, index) => index > from && !/^\s+\S/.test(line));
    return { ...this.shown(file, lines, from, to < 0 ? lines.length : to), id, kind: "lesson" };
  }

  private readable(file: SearchedFile): string {
    try {
      return this.files.read(file) ?? "";
    } catch (error) {
      if (isExpected(error)) return "";
      throw error;
    }
  }

  private async linesOf(text: string): Promise<string[]> {
    const lines = await redactedLines(text);
    return lines.at(-1) === "" ? lines.slice(0, -1) : lines;
  }

  /** Without a line, a long session log is shown down to its conversation. */
  private async part(file: SearchedFile, window: Window, around?: number): Promise<Shown> {
    const lines = await this.linesOf(this.files.read(file) ?? "");
    const asked = window.line ?? around;
    if (asked !== undefined && (asked < 1 || asked > Math.max(lines.length, 1))) {
      throw new CprError(`${this.files.label(file)} has no line ${asked}: its last is ${lines.length}.`);
    }
    const summary = lines.length > WHOLE_FILE ? conversationStart(lines) : -1;
    const usual = asked === undefined && summary > WINDOW / 4 ? Math.min(summary, WHOLE_FILE) : WHOLE_FILE;
    const count = window.lines ?? (around === undefined ? usual : WINDOW);
    const from = window.line ? window.line - 1 : Math.max(0, (around ?? 1) - 1 - Math.floor(count / 4));
    return this.shown(file, lines, from, Math.min(from + count, lines.length));
  }

  private shown(file: SearchedFile, lines: string[], from: number, to: number): Shown {
    const text = lines.slice(from, to).join("\n");
    return {
      path: this.files.label(file),
      line: from + 1,
      endLine: to,
      totalLines: lines.length,
      text,
      missingFiles: missingFiles(this.files.root, mentionedFiles(text).slice(0, 200)).slice(0, 10),
    };
  }
}

export const viewer: Provider<Viewer> = provide(Viewer, [searchedFiles, schemas, sessionCatalog, lessons]);
