import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { checksum } from "../../../base/checksum.ts";
import { type Provider, provide } from "../../../base/container.ts";
import { cached } from "../../../base/files/cache.ts";
import { allHold, type Observations } from "../../../base/files/observations.ts";
import { fingerprint, namesIn, readCache } from "../../../base/files/read.ts";
import { writeAtomic, writeCache } from "../../../base/files/write.ts";
import type { Environment, Home } from "../../../base/places/home.ts";
import type { Project } from "../../../base/places/project.ts";
import { environment, home, project } from "../../../workspace/context.ts";
import { COMMAND } from "../../../workspace/state/background.ts";
import { readyFolder } from "../../../workspace/state/ready-folder.ts";
import type { Given } from "./start-notes.ts";

/** Who starts a session, and where. `folder` is a real path. */
export interface StartPlace {
  agent: string;
  folder: string;
}

export interface ReadyBrief extends Given {
  /** Empty if there is nothing to say. */
  text: string;
  /** The sessions that it may list as past ones, and so is not for. */
  notFor: string[];
  seen: Observations;
}

/** Each costs the worker a brief after every change. */
const PLACES = 3;
const DAY_MS = 86_400_000;

/** The briefs that the worker has left ready: each as data for Node, and perhaps as a script for the start file. */
export class ReadyBriefs {
  private readonly folder: string;

  constructor(
    home: Home,
    private readonly project: Project,
    private readonly env: Environment,
  ) {
    this.folder = readyFolder(home);
  }

  /** The places that lack a brief that holds. */
  outdated(): StartPlace[] {
    return this.places().filter((place) => !this.current(place));
  }

  startedAt(place: StartPlace): void {
    const known = this.places();
    const others = known.filter(({ agent, folder }) => agent !== place.agent || folder !== place.folder);
    if (others.length === known.length || others[0] === known[0])
      writeCache(this.placesFile(), [place, ...others].slice(0, PLACES));
  }

  /** Undefined unless a new one would be the same. */
  current(place: StartPlace): ReadyBrief | undefined {
    const ready = cached<ReadyBrief>(this.path(place, "json"), this.key(place)).value;
    return ready && allHold(ready.seen, this.env) ? ready : undefined;
  }

  save(place: StartPlace, ready: ReadyBrief, script: string | undefined): void {
    if (script) writeAtomic(this.path(place, "sh"), script);
    cached<ReadyBrief>(this.path(place, "json"), this.key(place)).save(ready);
  }

  remove(place: StartPlace): void {
    for (const ending of ["json", "sh"]) rmSync(this.path(place, ending), { force: true });
  }

  /** Of any project. A brief holds for a day at most. */
  sweep(): void {
    for (const name of namesIn(this.folder)) {
      const age = Date.now() - (statSync(join(this.folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0);
      if (age > (name.endsWith(".places") ? 31 : 1) * DAY_MS) rmSync(join(this.folder, name), { force: true });
    }
  }

  /** Where this project's latest sessions started, latest first. */
  private places(): StartPlace[] {
    const saved = readCache<StartPlace[]>(this.placesFile());
    return Array.isArray(saved) ? saved.filter((each) => each?.agent && each.folder) : [];
  }

  private key({ agent, folder }: StartPlace): unknown[] {
    return [agent, folder, fingerprint(COMMAND)];
  }

  private path({ agent, folder }: StartPlace, ending: string): string {
    return join(this.folder, `${agent}.${checksum(folder).toString(36)}.${ending}`);
  }

  private placesFile(): string {
    return join(this.folder, `${checksum(this.project.mainRoot).toString(36)}.places`);
  }
}

export const readyBriefs: Provider<ReadyBriefs> = provide(ReadyBriefs, [home, project, environment]);
