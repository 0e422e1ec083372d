import { basename, join, resolve, sep } from "node:path";
import { checksum } from "../../base/checksum.ts";
import { type Provider, provide } from "../../base/container.ts";
import { filesBelow } from "../../base/files/below.ts";
import { fingerprint, namesIn } from "../../base/files/read.ts";
import type { Project } from "../../base/places/project.ts";
import { utcDay } from "../../base/time.ts";
import type { Settings } from "../../model/settings.ts";
import { rawFolder, SPACES, type Space, vaultFolder } from "../../model/spaces.ts";
import { project, settings } from "../context.ts";
import { files, type MemoryFiles } from "./files.ts";
import { type SessionCatalog, sessionCatalog } from "./session-catalog.ts";

/** Of the conversations, and of each space's days of events, only so many of the latest are looked at. */
const LATEST = 5;

/** Tells whether anything in memory has changed, at a cost that does not grow with its history. */
export class MemoryStamp {
  constructor(
    private readonly files: MemoryFiles,
    private readonly catalog: SessionCatalog,
    private readonly project: Project,
    private readonly settings: Settings,
  ) {}

  /**
   * Changes with the files and the settings. An edit inside an old conversation or an old day's events does not show, so
   * it also changes each day.
   */
  read(): string {
    const { files, catalog, settings } = this;
    const conversations = catalog
      .recent({ limit: LATEST })
      .flatMap(({ digest }) => (digest ? rawFolder(basename(digest.path, ".md")) : []))
      .flatMap((path) => filesBelow(files.absolute({ space: "private", path })));
    const topics = resolve(this.project.root, settings.slim.dir);
    const paths = [...SPACES.flatMap((space) => this.pathsIn(space)), ...conversations, topics];
    const stamps = paths.map((path) => `${path} ${fingerprint(path)}`);
    const day = utcDay();
    return `${day} ${catalog.revision()} ${checksum(stamps.join())} ${checksum(JSON.stringify(settings))}`;
  }

  private pathsIn(space: Space): string[] {
    const top = this.files.folder(space);
    const [sessions, events] = [join(top, vaultFolder(space, "sessions")), join(top, vaultFolder(space, "events"))];
    const history = { shared: [sessions, events], private: [sessions, events, join(top, "raw")], user: [events] }[
      space
    ];
    const days = namesIn(events).sort().slice(-LATEST);
    const rest = filesBelow(top, [...history, this.files.folder("private")]);
    return [...rest, ...history, ...days.map((name) => events + sep + name)];
  }
}

export const memoryStamp: Provider<MemoryStamp> = provide(MemoryStamp, [files, sessionCatalog, project, settings]);
