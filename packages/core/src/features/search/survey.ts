import type { FileRef } from "../../model/spaces.ts";
import type { SearchIndex } from "../../ports/search-index.ts";
import type { Credits } from "../../workspace/memory/credits.ts";
import type { MemoryFiles } from "../../workspace/memory/files.ts";
import { type Area, type Follower, type Listing, nameOf, UNSETTLED, versionOf } from "./areas.ts";

/** What was last seen of an area. */
export interface Seen extends Pick<Listing, "watch" | "problems"> {
  root: string;
  /** How many files it had when all were last looked at, and when that was. */
  files: number;
  listed: number;
  /** The session catalog's at that time. While it lasts, the catalog knows which logs have changed. */
  epoch?: string;
  /** What is not in the index yet, and when some of it last went in. */
  waiting?: { files: number; bytes: number; since: number };
}

/** How an area differs from what the index has of it. */
export interface Difference {
  changed: Listing["files"];
  gone: string[];
  seen: Seen;
}

/** An area of up to so many files is looked through whenever the worker runs. */
const SMALL = 500;
/** A larger one after this long for each of its files: a minute for 1,000. So the cost of a day does not grow. */
const PATIENCE_MS = 60;

/** Either way round, in case the clock was set back. */
const isDue = ({ files, listed }: Seen): boolean =>
  files <= SMALL || Math.abs(Date.now() - listed) > files * PATIENCE_MS;

const differs = (version: string, known: string | undefined): boolean => version === UNSETTLED || version !== known;

/** Finds what has changed in an area, with as few looks at files as will do. */
export class Survey {
  constructor(
    private readonly index: SearchIndex,
    private readonly memory: MemoryFiles,
    private readonly credits: Credits,
  ) {}

  /** Undefined if nothing has. An edit in place shows in no folder's time, so only `thorough` can find it. */
  async of(area: Area, seen: Seen | undefined, thorough: boolean): Promise<Difference | undefined> {
    if (seen?.root !== area.root || seen.waiting || (thorough && isDue(seen))) return this.whole(area);
    const now = Object.fromEntries(Object.keys(seen.watch).map((path) => [path, versionOf(path)]));
    const moved = Object.keys(now).filter((path) => differs(now[path] ?? "", seen.watch[path]));
    if (!area.follower || seen.files <= SMALL) return moved.length > 0 ? this.whole(area) : undefined;
    if (moved.length === 0 && !thorough) return undefined;
    // Read after `now`, so that what comes in between is seen the next time.
    const changes = await this.changes();
    if (!changes || changes.epoch !== seen.epoch) return this.whole(area);
    if (moved.length === 0) return undefined;
    const folders = moved.filter((path) => path !== this.credits.file);
    const listing = area.follower.list(changes.logs, now, folders);
    const difference = listing && (await this.part(area, seen, listing));
    const isExplained = difference && (difference.changed.length > 0 || !moved.includes(area.follower.top));
    return isExplained ? difference : this.whole(area);
  }

  async whole(area: Area): Promise<Difference> {
    const credits = versionOf(this.credits.file);
    const epoch = area.follower && (await this.epoch(area.follower));
    const { files, watch, problems } = await area.list();
    if (area.name.startsWith("shared")) watch[this.credits.file] = credits;
    const known = await this.index.versions(area.name);
    const changed = this.credited(files, watch).filter(([file, version]) => {
      const before = known.get(nameOf(file));
      known.delete(nameOf(file));
      return differs(version, before);
    });
    // These are kept only where they matter, so that a look that finds nothing writes nothing.
    const when = files.length > SMALL ? { listed: Date.now(), epoch } : { listed: 0 };
    return {
      changed,
      gone: [...known.keys()],
      seen: { watch, problems, root: area.root, files: files.length, ...when },
    };
  }

  private async part(area: Area, seen: Seen, { files, watch, problems }: Listing): Promise<Difference> {
    const known = await this.index.versions(
      area.name,
      files.map(([file]) => nameOf(file)),
    );
    const changed = this.credited(files, watch).filter(([file, version]) => differs(version, known.get(nameOf(file))));
    const added = changed.filter(([file]) => !known.has(nameOf(file))).length;
    const all = [...new Set([...seen.problems, ...problems])];
    return { changed, gone: [], seen: { ...seen, watch, problems: all, files: seen.files + added } };
  }

  /** A sync can change who is credited with a file's text, and leave the file as it is. */
  private credited(files: Listing["files"], watch: Listing["watch"]): Listing["files"] {
    if ((watch[this.credits.file] ?? "absent") === "absent") return files;
    return files.map(([file, version]) => {
      const revision = version !== UNSETTLED && this.credits.revision({ space: "shared", path: file.path });
      return [file, revision ? `${version}:${revision}` : version];
    });
  }

  private async epoch({ top }: Follower): Promise<string | undefined> {
    return versionOf(top) === "absent" ? undefined : (await this.changes())?.epoch;
  }

  /** Undefined if the catalog is behind the files. To catch up, it would read more than a search has to. */
  private async changes(): Promise<{ epoch: string; logs: FileRef[] } | undefined> {
    const { SessionLedger } = await import("../../workspace/memory/session-ledger.ts");
    const { refOf } = await import("../../workspace/memory/session-rows.ts");
    const head = new SessionLedger(this.memory).current();
    return (
      head && {
        epoch: head.epoch,
        logs: Object.values(head.changed).flatMap((logs) => logs.map(([log]) => refOf(log))),
      }
    );
  }
}
