import { shortId, type Tree } from "../../../model/commits/commit.ts";
import { loadState } from "../folder/state.ts";
import { Contents } from "./contents.ts";
import { History } from "./history.ts";
import { changedPaths } from "./merger.ts";
import { CommitStore, type Header } from "./store.ts";

export interface FileChange {
  path: string;
  /** Hashes. Undefined where there is no file. */
  before: string | undefined;
  after: string | undefined;
}

export interface Version extends Pick<Header, "id" | "kind" | "author" | "machine" | "time"> {
  changes: FileChange[];
}

/** One folder's history, for reading. */
export class HistoryLog {
  readonly history: History;
  readonly contents: Contents;
  readonly heads: string[];

  constructor(dir: string) {
    this.history = new History(new CommitStore(dir, true));
    this.contents = new Contents(this.history, dir);
    this.heads = loadState(dir).heads;
  }

  /** The files as of the last sync. */
  get tree(): Tree {
    return this.history.treeOf(this.heads[0]);
  }

  /** Whether the remote may have older versions than this folder has fetched. */
  get isShallow(): boolean {
    const gone = this.history.goneBehind(this.heads);
    return [...this.history.ancestors(this.heads)].some((id) => !this.history.has(id) && !gone.has(id));
  }

  /** The commits that changed something, or this file. Newest first. */
  *versions(path?: string): Generator<Version> {
    for (const header of this.commits()) {
      const changes = this.changesOf(header, path);
      const { id, kind, author, machine, time } = header;
      if (changes.length > 0) yield { id, kind, author, machine, time, changes };
    }
  }

  /** The commits that a person may mean by the start of an id, or of its hash. */
  named(typed: string): string[] {
    const matches = (id: string): boolean => id.startsWith(typed) || id.slice(id.indexOf("-") + 1).startsWith(typed);
    return this.commits().flatMap(({ id }) => (typed.length >= 4 && (matches(id) || shortId(id) === typed) ? id : []));
  }

  /** The newest commit that was made by then. */
  at(time: Date): string | undefined {
    return this.commits().find((commit) => Date.parse(commit.time) <= time.getTime())?.id;
  }

  /** The paths with a name, or a line in any version, that `test` accepts. */
  pathsHolding(test: (text: string) => boolean): string[] {
    const holds = (step: unknown): boolean => typeof step === "string" && test(step);
    const changes = this.history.headers().flatMap(({ id }) => this.history.read(id).changes);
    return [...new Set(changes.filter(({ path, patch }) => holds(path) || patch?.some(holds)).map(({ path }) => path))];
  }

  private commits(): Header[] {
    return this.history.headers(this.history.ancestors(this.heads)).reverse();
  }

  private changesOf({ id, kind, parents, changes }: Header, only: string | undefined): FileChange[] {
    const { history } = this;
    const wanted = (path: string): boolean => only === undefined || path === only;
    const parent = (): Tree =>
      history.treeOf(parents[0] && history.missingFor(parents[0]).length === 0 ? parents[0] : undefined);
    if (kind === "cut") {
      const [before, after] = [parent(), history.treeOf(id)];
      return changedPaths(before, after)
        .filter(wanted)
        .map((path) => ({ path, before: before.get(path), after: after.get(path) }));
    }
    // What a merge only took over from a parent is shown where it was edited.
    const own = changes.filter(({ path, patch }) => wanted(path) && (kind === "edit" || patch));
    const before = own.some(({ hash }) => !hash) ? parent() : undefined;
    return own.map(({ path, hash, from }) => ({ path, before: from ?? before?.get(path), after: hash ?? undefined }));
  }
}
