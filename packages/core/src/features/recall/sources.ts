import { readdirSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import type { Provider } from "../../base/container.ts";
import { provide } from "../../base/container.ts";
import { fingerprint, ifPresent } from "../../base/files/read.ts";
import type { Project } from "../../base/places/project.ts";
import { VERSION } from "../../base/version.ts";
import type { Settings } from "../../model/settings.ts";
import { DECISIONS, type FileRef, SPACES, vaultFolder } from "../../model/spaces.ts";
import { project, settings } from "../../workspace/context.ts";
import type { MemoryFiles } from "../../workspace/memory/files.ts";
import { files } from "../../workspace/memory/files.ts";

/** The files that reminders are made from, and where the two tables are kept. */
export class RecallSources {
  /** From the files below and the latest sessions. A hook checks it, and rebuilds it if any of them changed. */
  readonly liveTable: string;
  /** From every session. Only the worker builds it. */
  readonly pastTable: string;

  private readonly root: string;
  private readonly topicFolder: string;

  constructor(
    private readonly files: MemoryFiles,
    { root }: Project,
    { slim }: Settings,
  ) {
    [this.root, this.topicFolder] = [root, slim.dir];
    this.liveTable = join(files.stateDir("shared"), "cache", "recall-live.tsv");
    this.pastTable = join(files.stateDir("shared"), "cache", "recall-past.tsv");
  }

  failures(): FileRef[] {
    return SPACES.flatMap((space) => this.files.list(space, "knowledge/failures"));
  }

  /** In memory, and in the project's own folder of topic files. */
  topics(): { path: string; label: string }[] {
    const inMemory = SPACES.flatMap((space) => this.files.list(space, "topics"));
    const folder = resolve(this.root, this.topicFolder);
    const inside = !relative(this.root, folder).startsWith("..");
    const committed = inside ? (ifPresent(() => readdirSync(folder, { withFileTypes: true })) ?? []) : [];
    return [
      ...inMemory.map((file) => ({ path: this.files.absolute(file), label: this.files.label(file) })),
      ...committed
        .filter((item) => item.isFile() && item.name.endsWith(".md"))
        .map(({ name }) => ({ path: join(folder, name), label: `${this.topicFolder.replace(/\/$/, "")}/${name}` })),
    ];
  }

  /** The live table's first line. It changes when any of its sources does. */
  stamp(): string {
    const sessions = (["shared", "private"] as const).map((space) => ({ space, path: vaultFolder(space, "sessions") }));
    const paths = [DECISIONS, ...sessions, ...this.failures()].map((file) => this.files.absolute(file));
    return `${VERSION} ${[...paths, ...this.topics().map(({ path }) => path)].map(fingerprint).join(",")}\n`;
  }
}

export const recallSources: Provider<RecallSources> = provide(RecallSources, [files, project, settings]);
