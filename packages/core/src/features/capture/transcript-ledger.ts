import { join } from "node:path";
import { derive, type Provider } from "../../base/container.ts";
import { readCache } from "../../base/files/read.ts";
import { writeCache } from "../../base/files/write.ts";
import { stateDir } from "../../workspace/context.ts";

const FORMAT = 2;
/** A thorough look is due after this long for each transcript that quick looks pass over, within these limits. */
const THOROUGH_MS = { each: 1000, least: 60_000, most: 86_400_000 };

/** A transcript that every look checks. `signature` is empty while it has something left to capture or to judge. */
export type Watched = [sessionId: string, transcript: string, signature: string, modified: number];

/** What the last look found of one agent's transcripts. No larger with more of them. */
export interface Found {
  /** Oldest first. */
  watched: Watched[];
  /** How many others there are: old ones that are fully captured, and other projects'. */
  settled: number;
  /** In a large store: each transcript that was there at this time is one or the other. */
  listedAt?: number;
  /** The source's `storeStamp`, if nothing was left to do. */
  quiet?: string;
}

export interface Looks {
  /** The folders that were searched. */
  searched: string[];
  /** When every transcript was last checked. */
  thoroughAt: number;
  agents: Record<string, Found>;
}

/** What earlier looks for transcripts found. It can be deleted: the next look is then thorough. */
export class TranscriptLedger {
  constructor(private readonly stateDir: string) {}

  read(): Looks | undefined {
    const saved = readCache<{ format: number; looks: Looks }>(this.path("transcripts"));
    return saved?.format === FORMAT ? saved.looks : undefined;
  }

  write(looks: Looks): void {
    writeCache(this.path("transcripts"), { format: FORMAT, looks });
  }

  /** They are joined by spaces: one string is much quicker to load than thousands. */
  settled(agent: string): Set<string> {
    return new Set(String(readCache(this.settledPath(agent)) ?? "").match(/\S+/g));
  }

  settle(agent: string, ids: ReadonlySet<string>): void {
    writeCache(this.settledPath(agent), [...ids].join(" "));
  }

  /** Whether it is time to check the transcripts that quick looks pass over. The more there are, the rarer it is. */
  isThoroughDue(): boolean {
    const { agents = {}, thoroughAt = 0 } = this.read() ?? {};
    const count = Object.values(agents).reduce((sum, { settled }) => sum + settled, 0);
    const { each, least, most } = THOROUGH_MS;
    // Either way round, in case the clock was set back.
    return count > 0 && Math.abs(Date.now() - thoroughAt) > Math.min(Math.max(count * each, least), most);
  }

  private settledPath(agent: string): string {
    return this.path(`transcripts-${encodeURIComponent(agent)}`);
  }

  private path(name: string): string {
    return join(this.stateDir, "cache", `${name}.json`);
  }
}

export const thoroughLookDue: Provider<() => boolean> = derive(
  (folder: string) => () => new TranscriptLedger(folder).isThoroughDue(),
  [stateDir],
);
