import { writeAtomic } from "../../../base/files/write.ts";
import { breathe } from "../../../base/parallel.ts";
import { type Change, type CutCredits, generationOf, type Purge, type Tree } from "../../../model/commits/commit.ts";
import { type Insertion, insertedBy, insertionBetween } from "../../../model/commits/insertion.ts";
import { scrub } from "../../../model/commits/purge.ts";
import { type Entry, parseDocument } from "../../../model/documents/document.ts";
import type { SchemaRegistry } from "../../../model/documents/registry.ts";
import { findStamp } from "../../../model/documents/stamp.ts";
import {
  type Credit,
  type CreditedLine,
  type CreditTable,
  creditedLines,
  creditKey,
  creditsFile,
  joinAuthors,
  parseCredits,
  pathKey,
  savedCredits,
} from "../../../workspace/memory/credits.ts";
import type { Contents } from "./contents.ts";
import type { History } from "./history.ts";
import type { Header } from "./store.ts";

/** A first pull goes through every file once, and would keep them all. */
const MAX_PARSED = 200;

type Lines = Map<Entry, CreditedLine[]>;

/** One commit's change to one file. */
interface Step {
  change: Change;
  parents: string[];
  /** Undefined if its stamps say all. */
  credit: Credit | undefined;
  moved(line: CreditedLine): boolean;
}

/** Changes to one file that each insert lines into the last one's result. */
type Series = (Step & Insertion)[];

const keyOf = ({ owner, text }: CreditedLine): string => creditKey(owner, text);
const identityOf = ({ owner, text }: CreditedLine): string => `${owner}\n${text}`;
const allOf = (lines: Lines): CreditedLine[] => [...lines.values()].flat();

/** Works out from commits who wrote what, and keeps the table that `Credits` reads. */
export class Ledger {
  private loaded: CreditTable | undefined;
  private readonly saved: string | undefined;
  /** By path. Parsing a file once for each commit would make catching up take quadratic time. */
  private readonly series = new Map<string, Series>();
  private readonly parsed = new Map<string, { hash: string; lines: Lines }>();

  constructor(
    private readonly dir: string,
    private readonly history: History,
    private readonly contents: Contents,
    private readonly schemas: SchemaRegistry,
    /** The saved table was worked out from part of history, and is not to be built on. */
    afresh = false,
  ) {
    this.saved = afresh ? undefined : savedCredits(dir);
  }

  /** Most commits only add stamped entries, and need none of it. */
  private get table(): CreditTable {
    this.loaded ??= parseCredits(this.saved);
    return this.loaded;
  }

  /** Takes in the commits at `heads` that `known` lacks. Neither their order nor a repeat makes a difference. */
  async takeIn(heads: string[], known: string[]): Promise<void> {
    const { history } = this;
    const done = history.ancestors(this.saved ? known : []);
    for (const header of history.headers([...history.ancestors(heads)].filter((id) => !done.has(id)))) {
      if (header.kind === "edit") await this.takeEdit(header);
      else if (header.cut) await this.takeCut(header);
    }
    for (const path of this.series.keys()) {
      this.endSeries(path);
      await breathe();
    }
  }

  /** All the credits, for a cut of `tree`. A line that a purge changes keeps its own. */
  forCut(tree: Tree, purges: Purge[]): CutCredits {
    const { credits, revisions } = this.table;
    for (const [path, hash] of purges.length > 0 ? tree : []) {
      if (!revisions[pathKey(path)] || !this.hasEntries(path)) continue;
      for (const line of allOf(this.linesAt(path, hash))) {
        const credit = credits[keyOf(line)];
        if (credit) this.give(path, keyOf({ ...line, text: scrub(line.text, purges) }), credit);
      }
    }
    this.forget(purges);
    const lines = Object.entries(credits).map(([key, credit]): CutCredits["lines"][number] => [key, ...credit]);
    return { files: Object.keys(revisions), lines };
  }

  save(purges: Purge[]): void {
    if (this.saved && !this.loaded && purges.length === 0) return;
    this.forget(purges);
    const json = JSON.stringify(this.table);
    if (json !== this.saved) writeAtomic(creditsFile(this.dir), `${creditKey("", json)} ${json}`);
  }

  /** A name can be purged too. */
  private forget(purges: Purge[]): void {
    const { credits } = this.table;
    for (const [key, [authors, generation]] of purges.length > 0 ? Object.entries(credits) : []) {
      credits[key] = [scrub(authors, purges), generation];
    }
  }

  private async takeCut(header: Header): Promise<void> {
    const { id, parents, cut } = header;
    if (cut?.credits) {
      const changed = cut.credits.lines.filter(([key, ...credit]) => this.set(key, credit));
      for (const file of changed.length > 0 ? cut.credits.files : []) this.table.revisions[file] = id.slice(0, 16);
    } else if (cut?.behind.length === 0 && cut.purges.length === 0 && !parents.some((each) => this.history.has(each))) {
      // Whoever took their memory to the team's remote wrote what it held.
      await this.takeEdit({ ...header, parents: [] }, 0);
    }
  }

  private async takeEdit({ id, author, parents }: Header, generation = generationOf(id)): Promise<void> {
    const { changes } = this.history.read(id);
    const credit: Credit = [author, generation];
    const moved = this.movedBy(changes.filter(({ path }) => this.hasEntries(path)));
    for (const change of changes) {
      const { path, hash } = change;
      const { name } = this.schemas.forPath(path);
      if (!hash) this.endSeries(path);
      else if (name === "session") this.takeLog(path, hash, credit, parents.length === 0);
      else if (this.hasEntries(path)) {
        const needsCredit = name === "archive" || !this.onlyRecords(change, author);
        this.takeStep({ change, parents, credit: needsCredit ? credit : undefined, moved });
      }
      await breathe();
    }
  }

  /** Whether a change adds only new entries of one stamped line. Most do, and need not be parsed. */
  private onlyRecords({ from, patch = [] }: Change, author: string): boolean {
    const added = patch
      .flatMap((step) => (typeof step === "string" ? step.split("\n") : []))
      .filter((line) => line.trim());
    const stamps = added.map(findStamp);
    if (!stamps.every((stamp) => stamp?.author === author)) return false;
    const before = (from && this.contents.find(from)) ?? "";
    return !stamps.some((stamp) => before.includes(`cpr:${stamp?.id} `));
  }

  /** Whether a line left one of these files. Archiving an entry does not make one its author. */
  private movedBy(changes: Change[]): (line: CreditedLine) => boolean {
    let left: Set<string> | undefined;
    const linesLeaving = ({ path, from, hash }: Change): string[] => {
      if (!from) return [];
      const before = allOf(this.linesAt(path, from));
      const after = new Set(allOf(this.linesAt(path, hash ?? undefined)).map(({ text }) => text));
      return before.flatMap(({ text }) => (after.has(text) ? [] : text));
    };
    return ({ text }) => {
      left ??= new Set(changes.length > 1 ? changes.flatMap(linesLeaving) : []);
      return left.size > 0 && left.has(text);
    };
  }

  private takeStep(step: Step): void {
    const { path, from, hash } = step.change;
    const textOf = (version: string | null): string => (version && this.contents.find(version)) ?? "";
    const insertion = from && (step.credit || this.series.has(path)) && insertionBetween(textOf(from), textOf(hash));
    if (!insertion || this.series.get(path)?.at(-1)?.change.hash !== from) this.endSeries(path);
    const series = this.series.get(path);
    if (insertion && series) series.push({ ...step, ...insertion });
    else if (insertion && step.credit) this.series.set(path, [{ ...step, ...insertion }]);
    else if (step.credit) this.takeLines([step], () => 0);
  }

  private endSeries(path: string): void {
    const series = this.series.get(path);
    this.series.delete(path);
    if (!series || this.takeLines(series, ({ start }) => (series.length === 1 ? 0 : insertedBy(series, start)))) return;
    for (const step of series) this.takeLines([step], () => 0);
  }

  /** Parses only the first text and the last. False, with nothing done, if a line is new and no step brought it. */
  private takeLines(steps: Step[], stepOf: (line: CreditedLine) => number): boolean {
    const { path, from } = (steps[0] as Step).change;
    const [before, after] = [this.linesAt(path, from), this.linesAt(path, steps.at(-1)?.change.hash ?? undefined)];
    const old = new Set(allOf(before).map(identityOf));
    const ids = new Set([...before.keys()].map(({ id }) => id));
    const isNew = (line: CreditedLine): boolean => old.size === 0 || !old.has(identityOf(line));
    const brought = steps.map((): [Entry, CreditedLine][] => []);
    for (const [entry, lines] of after) {
      for (const line of lines) if (isNew(line) && !brought[stepOf(line)]?.push([entry, line])) return false;
    }
    for (const [index, step] of steps.entries()) {
      const own = (brought[index] ?? []).filter(([, line]) => isNew(line));
      if (step.credit) this.takeNew(own, step, step.credit, ids);
      for (const [{ id }, line] of index + 1 < steps.length ? own : []) {
        old.add(identityOf(line));
        ids.add(id);
      }
    }
    return true;
  }

  /** `ids` are those of the entries that were there before. */
  private takeNew(lines: [Entry, CreditedLine][], step: Step, credit: Credit, ids: Set<string | undefined>): void {
    const { path } = step.change;
    let past: string | undefined;
    // An entry that turns up with a stamp was recorded, imported or restored, unless it was edited as another deleted it.
    const stampHolds = ({ id, author }: Entry, { text }: CreditedLine): boolean => {
      if (!author || ids.has(id)) return false;
      if (author === credit[0]) return true;
      past ??= this.everWritten(path, step.parents);
      return !past.includes(`cpr:${id} `) || past.includes(text);
    };
    for (const [entry, line] of lines) {
      const key = keyOf(line);
      const known = this.table.credits[key];
      if (step.moved(line) || stampHolds(entry, line)) {
        if (known) this.table.revisions[pathKey(path)] = key;
      } else if (known || entry.author !== credit[0]) this.give(path, key, credit);
    }
  }

  private everWritten(path: string, heads: string[]): string {
    const { history } = this;
    const commits = history
      .headers(history.ancestors(heads))
      .filter(({ changes }) => changes.some((each) => each.path === path));
    const patches = commits.flatMap(
      ({ id }) => history.read(id).changes.find((each) => each.path === path)?.patch ?? [],
    );
    return patches.filter((step) => typeof step === "string").join("");
  }

  /** A first commit may hold everyone's logs, put back on an empty remote. */
  private takeLog(path: string, hash: string, [author, generation]: Credit, isFirst: boolean): void {
    const stated = /^- \*\*Author:\*\* (.+)/m.exec(this.contents.find(hash) ?? "")?.[1];
    const known = this.table.credits[pathKey(path)]?.[0];
    if (stated === author || (stated && isFirst)) return;
    this.give(path, pathKey(path), [joinAuthors([known, author]) ?? author, generation]);
  }

  private give(path: string, key: string, credit: Credit): void {
    const { revisions } = this.table;
    const file = pathKey(path);
    if (this.set(key, credit) || !revisions[file]) revisions[file] = creditKey(key, credit.join());
  }

  /** The later commit wins, and between two of one generation the first name. */
  private set(key: string, [authors, generation]: Credit): boolean {
    const [rival = "", since = -1] = this.table.credits[key] ?? [];
    const wins = generation > since || (generation === since && authors < rival);
    if (wins) this.table.credits[key] = [authors, generation];
    return wins;
  }

  private hasEntries(path: string): boolean {
    return !["session", "events", "raw"].includes(this.schemas.forPath(path).name);
  }

  /** One commit's result is mostly the next one's start, so each file's latest is kept. */
  private linesAt(path: string, hash: string | undefined): Lines {
    if (!hash) return new Map();
    const last = this.parsed.get(path);
    if (last && last.hash === hash) return last.lines;
    const lines = creditedLines(parseDocument(this.schemas.forPath(path), this.contents.find(hash) ?? ""));
    if (this.parsed.size >= MAX_PARSED) this.parsed.clear();
    this.parsed.set(path, { hash, lines });
    return lines;
  }
}
