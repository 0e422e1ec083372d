import { statSync } from "node:fs";
import { type Lazy, lazy, type Provider, provide } from "../../base/container.ts";
import { VERSION } from "../../base/version.ts";
import type { SchemaRegistry } from "../../model/documents/registry.ts";
import type { SearchIndex, Source } from "../../ports/search-index.ts";
import { plugins } from "../../workspace/context.ts";
import { Credits } from "../../workspace/memory/credits.ts";
import type { PluginHost } from "../../workspace/plugins/host.ts";
import { nameOf } from "./areas.ts";
import { batchAfter, batchOf, bytesIn, type Due, dueIn, inOrder } from "./backlog.ts";
import { bytesUnderWay, countWaiting, parseState, progressOf, type State } from "./index-state.ts";
import type { Progress } from "./progress.ts";
import { type SearchedFiles, searchedFiles } from "./searched-files.ts";
import { Survey } from "./survey.ts";

/** Bytes of history that a search indexes before it answers, and how many it takes of more than that. */
const AT_ONCE = 3_000_000;
const TO_BEGIN = 300_000;

/** Raise it with any change to how files become units. */
const UNITS = 5;

export interface RefreshOptions {
  /** What to look at besides what is watched: every file of the areas that are due for it, or of all. */
  look?: "due" | "all";
  /** Whether history may be left for later: most of a large backlog, or what is left at this `performance.now()`. */
  leave?: "backlog" | number;
  onProgress?(done: number, total: number): void;
}

export interface Refreshed {
  /** A message for each file that could not be read. */
  problems: string[];
  /** Undefined if nothing was left for later. */
  partial?: Progress;
}

/** Brings an index up to date with the files. When nothing changed, that takes a few `stat` calls and no parser. */
export class Indexer {
  private readonly credits: Credits;
  /** The plugins' schemas, as far as they can be told apart without running them. */
  private readonly schemaNames: string[];

  constructor(
    private readonly files: SearchedFiles,
    host: PluginHost,
    private readonly schemas: Lazy<SchemaRegistry>,
  ) {
    this.credits = new Credits(files.memory);
    this.schemaNames = host.schemas.map(({ name, tier, paths, split }) => `${name} ${tier} ${paths} ${split}`);
  }

  async refresh(index: SearchIndex, options: RefreshOptions = {}): Promise<Refreshed> {
    const { look, leave } = options;
    const state = await this.stateOf(index);
    const before = JSON.stringify(state);
    const isLeft = leave === "backlog" && bytesUnderWay(state) > AT_ONCE;
    const survey = new Survey(index, this.files.memory, this.credits);
    let due: Due[] = [];
    for (const area of this.files.areas()) {
      const seen = state.areas[area.name];
      if (isLeft && area.isHistory && seen?.waiting) continue;
      const difference = await (look === "all" ? survey.whole(area) : survey.of(area, seen, look === "due"));
      if (!difference) continue;
      if (difference.gone.length > 0) await index.apply({ remove: difference.gone });
      state.areas[area.name] = difference.seen;
      due = due.concat(dueIn(area, difference.changed, due.length));
    }
    if (due.length > 0) await this.workOff(index, state, due, options);
    else if (JSON.stringify(state) !== before) await index.apply({ state: JSON.stringify(state) });
    const problems = [...Object.values(state.areas).flatMap((seen) => seen.problems), ...(await index.problems())];
    return { problems, partial: progressOf(state) };
  }

  private async stateOf(index: SearchIndex): Promise<State> {
    // With the folder's inode in it, an index that came with a clone is never believed.
    const folder = statSync(this.files.memory.folder("shared"), { throwIfNoEntry: false })?.ino;
    const recipe = JSON.stringify([VERSION, UNITS, folder, this.schemaNames]);
    const saved = await index.state();
    const state = parseState(saved);
    if (state?.recipe === recipe) return state;
    if (saved !== undefined) {
      await index.erase();
      await index.state();
    }
    const fresh = { recipe, areas: {} };
    await index.apply({ state: JSON.stringify(fresh) });
    return fresh;
  }

  /** Each batch is written with the state that it leads to, so that the next run carries on after one that was killed. */
  private async workOff(index: SearchIndex, state: State, due: Due[], options: RefreshOptions): Promise<void> {
    const { leave, onProgress } = options;
    const { readSource } = await import("./sources.ts");
    const schemas = await this.schemas();
    const files = inOrder(due);
    const isLeaving = leave === "backlog" && bytesIn(files.filter(({ area }) => area.isHistory)) > AT_ONCE;
    countWaiting(state, files, 1);
    // What went in earlier is taken to be of the same size, so that a build goes on with large batches.
    let indexed = (bytesIn(files) / files.length) * (progressOf(state)?.indexed ?? 0);
    for (let from = 0; from < files.length; ) {
      const batch = batchOf(files, from, isLeaving ? TO_BEGIN : batchAfter(indexed));
      const put: Source[] = [];
      // As they were listed, since an index shows a session by its first file, and of one day's files the last.
      for (const { area, file, version } of batch.toSorted((a, b) => a.rank - b.rank)) {
        const source = await readSource(this.files, schemas, this.credits, file);
        put.push({ name: nameOf(file), folder: area.name, version, ...source });
      }
      countWaiting(state, batch, -1);
      await index.apply({ put, state: JSON.stringify(state) });
      from += batch.length;
      indexed += bytesIn(batch);
      // Lets timers run, such as the one that keeps a lock of this process alive.
      await new Promise(setImmediate);
      const isLate = typeof leave === "number" && performance.now() > leave;
      if ((isLeaving || isLate) && files[from]?.area.isHistory) return;
      if (from < files.length) onProgress?.(from, files.length);
    }
  }
}

export const indexer: Provider<Indexer> = provide(Indexer, [
  searchedFiles,
  plugins,
  lazy(async () => (await import("../../workspace/memory/documents.ts")).schemas),
]);
