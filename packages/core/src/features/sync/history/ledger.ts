import { writeAtomic } from "../../../base/files/write.ts";
import { breathe } from "../../../base/parallel.ts";
import { type Change, type CutCredits, generationOf, type Purge, type Tree } from "../../../model/commits/commit.ts";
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
  loadCredits,
  pathKey,
} from "../../../workspace/memory/credits.ts";
import type { Contents } from "./contents.ts";
import type { History } from "./history.ts";
import type { Header } from "./store.ts";

type Lines = Map<Entry, CreditedLine[]>;

const keyOf = ({ owner, text }: CreditedLine): string => creditKey(owner, text);
const allOf = (lines: Lines): CreditedLine[] => [...lines.values()].flat();

/** Works out from commits who wrote what, and keeps the table that `Credits` reads. */
export class Ledger {
  private readonly table: CreditTable;
  private readonly saved: string | undefined;
  private readonly parsed = new Map<string, { hash: string | undefined; lines: Lines }>();

  constructor(
    private readonly dir: string,
    private readonly history: History,
    private readonly contents: Contents,
    private readonly schemas: SchemaRegistry,
  ) {
    const table = loadCredits(dir);
    this.saved = table && JSON.stringify(table);
    this.table = table ?? { credits: {}, revisions: {} };
  }

  /** Takes in the commits at `heads` that `known` lacks. Neither their order nor a repeat makes a difference. */
  async takeIn(heads: string[], known: string[]): Promise<void> {
    const { history } = this;
    const done = history.ancestors(this.saved ? known : []);
    for (const header of history.headers([...history.ancestors(heads)].filter((id) => !done.has(id)))) {
      if (header.kind === "edit") await this.takeEdit(header);
      else if (header.cut) await this.takeCut(header);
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
      if (!hash) continue;
      const { name } = this.schemas.forPath(path);
      if (name === "session") this.takeLog(path, hash, credit, parents.length === 0);
      else if (this.hasEntries(path) && (name === "archive" || !this.onlyRecords(change, author))) {
        this.takeLines(change, parents, credit, moved);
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
      return left.has(text);
    };
  }

  private takeLines(
    { path, from, hash }: Change,
    parents: string[],
    credit: Credit,
    moved: (line: CreditedLine) => boolean,
  ): void {
    const [before, after] = [this.linesAt(path, from), this.linesAt(path, hash ?? undefined)];
    const old = new Set(allOf(before).map(({ owner, text }) => `${owner}\n${text}`));
    const ids = new Set([...before.keys()].map(({ id }) => id));
    let past: string | undefined;
    // An entry that turns up with a stamp was recorded, imported or restored, unless it was edited as another deleted it.
    const stampHolds = ({ id, author }: Entry, { text }: CreditedLine): boolean => {
      if (!author || ids.has(id)) return false;
      if (author === credit[0]) return true;
      past ??= this.everWritten(path, parents);
      return !past.includes(`cpr:${id} `) || past.includes(text);
    };
    for (const [entry, lines] of after) {
      for (const line of lines.filter(({ owner, text }) => !old.has(`${owner}\n${text}`))) {
        const key = keyOf(line);
        const known = this.table.credits[key];
        if (moved(line) || stampHolds(entry, line)) {
          if (known) this.table.revisions[pathKey(path)] = key;
        } else if (known || entry.author !== credit[0]) this.give(path, key, credit);
      }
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
    const last = this.parsed.get(path);
    if (last && last.hash === hash) return last.lines;
    const lines = creditedLines(parseDocument(this.schemas.forPath(path), (hash && this.contents.find(hash)) ?? ""));
    this.parsed.set(path, { hash, lines });
    return lines;
  }
}
