import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Lazy, lazy, type Provider, provide } from "../../base/container.ts";
import { CprError, messageOf, UsageError } from "../../base/errors.ts";
import { Turns } from "../../base/parallel.ts";
import { isWalledOff } from "../../base/places/sandbox.ts";
import { type Clock, dayOf } from "../../base/time.ts";
import type { Settings } from "../../model/settings.ts";
import { FORGOTTEN } from "../../model/spaces.ts";
import type { Filters, Hit, Query, SearchIndex } from "../../ports/search-index.ts";
import type { Approval } from "../../workspace/config/approval.ts";
import { approval, clock, plugins, settings, stateDir } from "../../workspace/context.ts";
import type { PluginHost } from "../../workspace/plugins/host.ts";
import { type Background, background } from "../../workspace/state/background.ts";
import { fileNamed, UNSETTLED, versionOf } from "./areas.ts";
import { NOTE_KINDS } from "./filters.ts";
import type { ForgottenHits } from "./forgotten-hits.ts";
import { type Indexer, indexer, type Refreshed, type RefreshOptions } from "./indexer.ts";
import { resultsOf, type SearchResult, withoutEchoes } from "./results.ts";
import { type SearchedFiles, searchedFiles } from "./searched-files.ts";

export const DEFAULT_LIMIT = 10;
export const MAX_LIMIT = 1000;
const MAX_QUERY_LENGTH = 4000;

const MAX_ATTEMPTS = 4;
/** How long the worker indexes before it sees to its other jobs. */
const TURN_MS = 20_000;

export interface SearchOptions extends Filters, Pick<RefreshOptions, "onProgress"> {
  limit?: number;
  /** Indexes everything first, however much that is. */
  wait?: boolean;
}

export interface Found extends Pick<Refreshed, "partial"> {
  results: SearchResult[];
  /** What was not searched, or went wrong with the index. */
  problems: string[];
}

async function hitsIn(index: SearchIndex, query: Query): Promise<Hit[]> {
  for (let limit = query.limit + 2; ; limit *= 2) {
    const hits = await index.search({ ...query, limit });
    const kept = withoutEchoes(hits);
    if (kept.length >= query.limit || hits.length !== limit) return kept.slice(0, query.limit);
  }
}

/** Searches one project's memory. The files are the truth: whatever is wrong with the index, the answer comes from them. */
export class MemorySearch {
  private stored: Promise<SearchIndex> | undefined;
  private inMemory: Promise<SearchIndex> | undefined;
  /** An MCP client may send several calls at once, and they share one index. */
  private readonly turns = new Turns();

  constructor(
    private readonly files: SearchedFiles,
    private readonly indexer: Indexer,
    private readonly plugins: PluginHost,
    private readonly settings: Settings,
    private readonly stateDir: string,
    private readonly clock: Clock,
    private readonly approval: Approval,
    private readonly background: Background,
    private readonly forgottenHits: Lazy<ForgottenHits>,
  ) {}

  /** Best first, one result for each entry or session. With an empty query, the newest that pass the filters. */
  async search(text: string, options: SearchOptions = {}): Promise<Found> {
    if (text.length > MAX_QUERY_LENGTH) {
      throw new UsageError(`The query is longer than the limit of ${MAX_QUERY_LENGTH} characters. Give its key words.`);
    }
    // No worker runs for a project that is not approved.
    const wait = options.wait || !this.approval.approved;
    return this.turns.take(async () => {
      try {
        const found = await this.mending((index) => this.ask(index, text, { ...options, wait }));
        if (found.partial) await this.background.handOver({ type: "changed" });
        return found;
      } catch (error) {
        const sandboxed = isWalledOff(this.stateDir);
        if ((error as Error).name !== "IndexUnwritable" && !sandboxed) throw error;
        this.inMemory ??= this.open("in memory");
        const { results, problems } = await this.ask(await this.inMemory, text, { ...options, wait: true });
        if (sandboxed) return { results, problems };
        return {
          results,
          problems: [...problems, `${messageOf(error)}, so the files were read afresh, which is slower.`],
        };
      }
    });
  }

  /** For the worker: it also finds an edit inside the vault. What does not fit in one turn is queued for the next. */
  async refresh(): Promise<void> {
    const turn = async (index: SearchIndex): Promise<void> => {
      const { partial } = await this.indexer.refresh(index, { look: "due", leave: performance.now() + TURN_MS });
      await (partial ? this.background.handOver({ type: "changed" }) : index.compact?.());
    };
    await this.writing(() => this.mending(turn)).catch((error: Error) => {
      // Whoever searches is told. It is no failure of each session's background work.
      if (error.name !== "IndexUnavailable") throw error;
    });
  }

  /** Why search cannot run on this machine, if it cannot. Nothing is written. */
  async whyUnavailable(): Promise<string | undefined> {
    try {
      await (await this.open("in memory")).state();
    } catch (error) {
      if ((error as Error).name === "IndexUnavailable") return messageOf(error);
    }
    return undefined;
  }

  /** Leaves no byte of any text in the index, also under a running MCP server. Call it after the text has left the files. */
  drop(): Promise<void> {
    this.inMemory = undefined;
    return this.writing(async () => (await this.index()).erase());
  }

  private async ask(index: SearchIndex, text: string, options: SearchOptions): Promise<Found> {
    const { limit = DEFAULT_LIMIT, onProgress, wait, ...filters } = options;
    const kinds = filters.kinds?.flatMap((kind) => (kind === "note" ? NOTE_KINDS : kind));
    const query = { ...filters, kinds, text, limit, today: dayOf(this.clock()) };
    const refresh = (look?: "all"): Promise<Refreshed> =>
      this.indexer.refresh(index, { look, leave: wait ? undefined : "backlog", onProgress });
    let refreshed = await refresh();
    let hits = await hitsIn(index, query);
    if (hits.some((hit) => this.isStale(hit))) {
      refreshed = await refresh("all");
      hits = (await hitsIn(index, query)).filter((hit) => !refreshed.partial || !this.isStale(hit));
    }
    const hasForgotten = existsSync(this.files.absolute(FORGOTTEN));
    const isForgotten = hasForgotten ? await (await this.forgottenHits()).test() : undefined;
    return { results: resultsOf(hits, this.files, isForgotten), ...refreshed };
  }

  /** An edit inside the vault may not have been seen yet, and what it took out must not be shown. */
  private isStale({ source, version = UNSETTLED }: Hit): boolean {
    return version !== UNSETTLED && !version.startsWith(versionOf(this.files.absolute(fileNamed(source))));
  }

  private async open(where: "stored" | "in memory"): Promise<SearchIndex> {
    const name = this.settings.search.index;
    const open = await this.plugins.get("indexes", name);
    return open(where === "stored" ? join(this.stateDir, "index", encodeURIComponent(name)) : undefined);
  }

  private index(): Promise<SearchIndex> {
    this.stored ??= this.open("stored");
    return this.stored;
  }

  private writing<T>(work: () => Promise<T>): Promise<T> {
    return this.turns.take(work).catch((error: Error) => {
      throw error.name === "IndexUnwritable" ? new CprError(`${error.message}.`) : error;
    });
  }

  private async mending<T>(work: (index: SearchIndex) => Promise<T>): Promise<T> {
    const index = await this.index();
    for (let attempt = 1; ; attempt++) {
      try {
        return await work(index);
      } catch (error) {
        const { name } = error as Error;
        if (attempt === MAX_ATTEMPTS || (name !== "IndexDamaged" && name !== "IndexErased")) throw error;
        if (name === "IndexDamaged") await index.erase();
      }
    }
  }
}

export const memorySearch: Provider<MemorySearch> = provide(MemorySearch, [
  searchedFiles,
  indexer,
  plugins,
  settings,
  stateDir,
  clock,
  approval,
  background,
  lazy(async () => (await import("./forgotten-hits.ts")).forgottenHits),
]);
