import { join, relative, resolve } from "node:path";
import { type Provider, provide } from "../../base/container.ts";
import { entriesIn, fingerprint, ifPresent } from "../../base/files/read.ts";
import type { Project } from "../../base/places/project.ts";
import { VERSION } from "../../base/version.ts";
import type { Settings } from "../../model/settings.ts";
import {
  DECISIONS,
  type FileRef,
  FORGOTTEN,
  MEMORY,
  NOTES,
  PRIVATE_MEMORY,
  PROFILE,
  SPACES,
  TODO,
  vaultFolder,
} from "../../model/spaces.ts";
import { project, settings } from "../../workspace/context.ts";
import { files, type MemoryFiles } from "../../workspace/memory/files.ts";

const SESSIONS = (["shared", "private"] as const).map((space) => ({ space, path: vaultFolder(space, "sessions") }));

/** The files that reminders are made from, and where their tables are kept. */
export class RecallSources {
  /** From the files below and the latest sessions. A hook checks it, and rebuilds it if any of them changed. */
  readonly liveTable: string;
  /** From every session. Only the worker builds them. */
  readonly pastTables: [changed: string, all: string];
  /** Lessons and curated entries. A hook checks it too, and brings it up to date. */
  readonly knownTable: string;

  private readonly root: string;
  private readonly topicFolder: string;

  constructor(
    private readonly files: MemoryFiles,
    { root }: Project,
    { slim }: Settings,
  ) {
    [this.root, this.topicFolder] = [root, slim.dir];
    const cache = (name: string): string => join(files.stateDir("shared"), "cache", name);
    this.liveTable = cache("warnings-live.tsv");
    this.pastTables = [cache("warnings-changed.keyed"), cache("warnings-past.keyed")];
    this.knownTable = cache("known.tsv");
  }

  failures(): FileRef[] {
    return SPACES.flatMap((space) => this.files.list(space, "knowledge/failures"));
  }

  /** All curated memory but topics and tasks. */
  curated(): FileRef[] {
    const knowledge = SPACES.flatMap((space) => this.files.list(space, "knowledge"));
    return [MEMORY, PRIVATE_MEMORY, PROFILE, DECISIONS, ...knowledge, NOTES];
  }

  /** In memory, and in the project's own folder of topic files. */
  topics(): { path: string; label: string; file?: FileRef }[] {
    const inMemory = SPACES.flatMap((space) => this.files.list(space, "topics"));
    const folder = resolve(this.root, this.topicFolder);
    const inside = !relative(this.root, folder).startsWith("..");
    const committed = inside ? (ifPresent(() => entriesIn(folder)) ?? []) : [];
    return [
      ...inMemory.map((file) => ({ path: this.files.absolute(file), label: this.files.label(file), file })),
      ...committed
        .filter((item) => item.isFile() && item.name.endsWith(".md"))
        .map(({ name }) => ({ path: join(folder, name), label: `${this.topicFolder.replace(/\/$/, "")}/${name}` })),
    ];
  }

  /** The live table's first line. It changes when any of its sources does. */
  stamp(): string {
    return `${this.stampOf([DECISIONS, ...SESSIONS, ...this.failures()])}\n`;
  }

  /** Changes when what the table of lessons and entries is made from does. */
  knownStamp(): string {
    const topics = this.topics().map(({ path, label }) => `${label} ${fingerprint(path)}`);
    return `${this.stampOf([...this.curated(), TODO, FORGOTTEN, ...SESSIONS])} ${topics}`;
  }

  digestStamp(path: string): string {
    return fingerprint(this.files.absolute({ space: "private", path }));
  }

  private stampOf(files: FileRef[]): string {
    return `${VERSION} ${files.map((file) => fingerprint(this.files.absolute(file)))}`;
  }
}

export const recallSources: Provider<RecallSources> = provide(RecallSources, [files, project, settings]);
