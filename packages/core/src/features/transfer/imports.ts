import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { checksum } from "../../base/checksum.ts";
import { type Provider, provide } from "../../base/container.ts";
import { CprError } from "../../base/errors.ts";
import { cached } from "../../base/files/cache.ts";
import { writeCache } from "../../base/files/write.ts";
import type { Project } from "../../base/places/project.ts";
import type { ImportSource, ImportSources } from "../../ports/agent/agent.ts";
import { project } from "../../workspace/context.ts";
import { files, type MemoryFiles } from "../../workspace/memory/files.ts";
import { type Agents, agents } from "../../workspace/plugins/agents.ts";
import { type Importer, type ImportResult, importer } from "./importer.ts";
import { followedList } from "./ledger.ts";
import { earlierSystemsIn, readSource, type Source } from "./read-source.ts";

function holdsAnything({ path }: ImportSource): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats !== undefined && (stats.isFile() || readdirSync(path).length > 0);
}

/** Finds a project's earlier memory, in its folder and in the agents' own, and brings it in. */
export class Imports {
  constructor(
    private readonly importer: Importer,
    private readonly agents: Agents,
    private readonly project: Project,
    private readonly files: MemoryFiles,
  ) {}

  async from(path: string, dryRun = false): Promise<ImportResult> {
    const personal = (await this.ofAgents()).flatMap((each) => [
      ...each.personal,
      ...each.sources.map(({ path }) => path),
    ]);
    return this.importer.import(this.read(path, personal), dryRun);
  }

  /** What has something new to import, and a message for each source that was left out. */
  async find(): Promise<{ found: ImportSource[]; remarks: string[] }> {
    const { root } = this.project;
    const inProject = earlierSystemsIn(root);
    const candidates: ImportSource[] = [
      ...(inProject.length > 0 ? [{ name: inProject.join(", "), path: root }] : []),
      ...(await this.ofAgents()).flatMap(({ sources }) => sources).filter(holdsAnything),
    ];
    const found: ImportSource[] = [];
    const remarks: string[] = [];
    for (const candidate of candidates) {
      try {
        if ((await this.from(candidate.path, true)).imported.length === 0) continue;
        const other = candidate.sharedWith?.();
        const mend = `If it is about this project, run \`cpr import "${candidate.path}"\`.`;
        if (other) remarks.push(`${candidate.name} may be about ${other}, so it was left out. ${mend}`);
        else found.push(candidate);
      } catch (error) {
        if (!(error instanceof CprError)) throw error;
      }
    }
    return { found, remarks };
  }

  /** Brings in what the agents have since written in their own notes. Only for a user who `followsNotes`. */
  async follow(): Promise<void> {
    const sources = (await this.ofAgents()).flatMap((each) => each.sources);
    const places = sources.map(({ path }) => path);
    writeCache(followedList(this.project.stateDir), places);
    for (const { path, sharedWith } of sources.filter(holdsAnything)) {
      const cache = cached<{ stamp: number; held: Record<string, string[]> }>(
        join(this.project.stateDir, "cache", `followed-${checksum(path)}.json`),
        [path],
      );
      const source = this.read(path, [path]);
      const stamp = checksum(JSON.stringify(source.incoming));
      if (cache.value?.stamp === stamp || sharedWith?.()) continue;
      const held = await this.importer.withdraw(source, cache.value?.held ?? {});
      await this.importer.import(source);
      cache.save({ stamp, held });
    }
  }

  private read(path: string, personal: string[]): Source {
    return readSource(path, personal, { root: this.project.root, absolute: (file) => this.files.absolute(file) });
  }

  private async ofAgents(): Promise<ImportSources[]> {
    const { checkout, mainRoot } = this.project;
    const all = await this.agents.all();
    return Promise.all(
      all.flatMap(({ agent }) => agent.importSources?.(this.agents.env, checkout?.mainRoot ?? mainRoot) ?? []),
    );
  }
}

export const imports: Provider<Imports> = provide(Imports, [importer, agents, project, files]);
