import { statSync } from "node:fs";
import { type Lazy, lazy, type Provider, provide } from "../../base/container.ts";
import { VERSION } from "../../base/version.ts";
import type { SchemaRegistry } from "../../model/documents/registry.ts";
import type { SearchIndex, Source } from "../../ports/search-index.ts";
import { plugins } from "../../workspace/context.ts";
import { Credits } from "../../workspace/memory/credits.ts";
import type { PluginHost } from "../../workspace/plugins/host.ts";
import { type Area, type Listing, nameOf, UNSETTLED, versionOf } from "./areas.ts";
import { type SearchedFiles, searchedFiles } from "./searched-files.ts";

/** Characters of text in one write. Other processes wait for a write, and a killed one loses no more than this. */
const BATCH = 1_000_000;

/** Raise it with any change to how files become units. */
const UNITS = 4;

type Seen = Pick<Listing, "watch" | "problems"> & { root: string };

interface State {
  /** All that decides how files become units. With another, the index is built again. */
  recipe: string;
  areas: Record<string, Seen>;
}

export interface RefreshOptions {
  /** Looks at every file, not only at what is watched. */
  thorough?: boolean;
  onProgress?(done: number, total: number): void;
}

function parseState(text: string | undefined): State | undefined {
  try {
    const state: State = JSON.parse(text ?? "");
    return Object.values(state.areas).every(({ watch, problems }) => watch && problems) ? state : undefined;
  } catch {
    return undefined;
  }
}

function holds(seen: Seen | undefined, { root }: Area): boolean {
  const same = ([path, version]: [string, string]): boolean => version !== UNSETTLED && version === versionOf(path);
  return seen?.root === root && Object.entries(seen.watch).every(same);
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

  /** Returns a message for each file that could not be read. */
  async refresh(index: SearchIndex, { thorough, onProgress }: RefreshOptions = {}): Promise<string[]> {
    const state = await this.stateOf(index);
    const before = JSON.stringify(state);
    for (const area of this.files.areas()) {
      if (!thorough && holds(state.areas[area.name], area)) continue;
      const { files, ...seen } = await this.list(area);
      await this.update(index, area.name, files, onProgress);
      state.areas[area.name] = { ...seen, root: area.root };
    }
    // Written last, so that the next run carries on after one that was killed.
    if (JSON.stringify(state) !== before) await index.apply({ state: JSON.stringify(state) });
    return [...Object.values(state.areas).flatMap(({ problems }) => problems), ...(await index.problems())];
  }

  /** A sync can change who is credited with a file's text, and leave the file as it is. */
  private async list(area: Area): Promise<Listing> {
    if (!area.name.startsWith("shared")) return area.list();
    const credits = versionOf(this.credits.file);
    const { files, watch, problems } = await area.list();
    const credited = files.map(([file, version]): Listing["files"][number] => {
      const revision = version !== UNSETTLED && this.credits.revision({ space: "shared", path: file.path });
      return [file, revision ? `${version}:${revision}` : version];
    });
    return { files: credited, watch: { ...watch, [this.credits.file]: credits }, problems };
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

  private async update(
    index: SearchIndex,
    folder: string,
    files: Listing["files"],
    onProgress: RefreshOptions["onProgress"],
  ): Promise<void> {
    const known = await index.versions(folder);
    const changed = files.filter(([file, version]) => version === UNSETTLED || known.get(nameOf(file)) !== version);
    for (const [file] of files) known.delete(nameOf(file));
    if (known.size > 0) await index.apply({ remove: [...known.keys()] });
    if (changed.length === 0) return;

    const { readSource } = await import("./sources.ts");
    const schemas = await this.schemas();
    let put: Source[] = [];
    let size = 0;
    for (const [position, [file, version]] of changed.entries()) {
      const source = {
        name: nameOf(file),
        folder,
        version,
        ...(await readSource(this.files, schemas, this.credits, file)),
      };
      put.push(source);
      size += source.units.reduce((sum, { text }) => sum + text.length, 0);
      if (size < BATCH && position < changed.length - 1) continue;
      await index.apply({ put });
      if (size >= BATCH) onProgress?.(position + 1, changed.length);
      // Lets timers run, such as the one that keeps a lock of this process alive.
      await new Promise(setImmediate);
      put = [];
      size = 0;
    }
  }
}

export const indexer: Provider<Indexer> = provide(Indexer, [
  searchedFiles,
  plugins,
  lazy(async () => (await import("../../workspace/memory/documents.ts")).schemas),
]);
