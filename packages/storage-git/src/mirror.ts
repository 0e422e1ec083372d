import { setTimeout as sleep } from "node:timers/promises";
import { CprError } from "@cpr-memory/core/kit";
import { BlobReader } from "./blob-reader.ts";
import { type Cache, USED } from "./cache.ts";
import { DAMAGED_CACHE, LOST_RACE } from "./errors.ts";
import { GitFailure, isFailure } from "./git.ts";
import type { Host } from "./host.ts";
import { type Blobs, blobsIn, type Changes } from "./layout.ts";

/** Each lost race is another machine's success, so this is about how many may push at once. */
const MAX_RACES = 100;
/** A ref that is refused while it stands still is locked by a push under way, or for good. */
const MAX_STANDSTILLS = 5;
const MAX_PAUSE_MS = 5000;

/** A host's own troubles are quoted after "remote:". */
function isDamage(error: unknown): boolean {
  return error instanceof GitFailure && DAMAGED_CACHE.test(error.message.replace(/^remote:.*/gm, ""));
}

/** The host's ref, as this machine last saw it. One call at a time may change it. */
export class Mirror {
  private tip: string | undefined;
  private listed: Blobs | undefined;
  private isPulled = false;
  private readonly reader: BlobReader;

  constructor(
    private readonly cache: Cache,
    private readonly host: Host,
    private readonly ref: string,
    /** Whether the host is asked only once, and again after a lost race. */
    private readonly isSnapshot: boolean,
    private readonly closed: AbortSignal,
  ) {
    this.reader = new BlobReader(cache.git);
  }

  async blobs(): Promise<Blobs> {
    return this.isSnapshot && this.listed ? this.listed : this.withCache(() => this.list());
  }

  async read(id: string): Promise<Uint8Array> {
    try {
      return await this.reader.read(id);
    } catch (error) {
      if (!isDamage(error)) throw error;
      await this.cache.locked(async () => this.forget());
      throw new CprError("its copy on this machine was damaged, and has been dropped. Try again.");
    }
  }

  /** Lays the changes over whatever the host has, in one commit. */
  write(changes: Changes): Promise<void> {
    return this.withCache(async () => {
      await this.advance(async (parent) => {
        const blobs = await this.list();
        const real = new Map([...changes].filter(([key, bytes]) => bytes || blobs.has(key)));
        return real.size > 0 ? this.cache.commit(parent ? { parent } : undefined, real) : undefined;
      });
      await this.cache.tidy();
    });
  }

  /** Starts the ref anew if its history holds an earlier value of a key under `prefix`. */
  erase(prefix: string): Promise<void> {
    return this.withCache(async () => {
      await this.advance(async (tip) => {
        await this.list();
        const holds = tip && (await this.cache.replacedKeys(tip)).some((key) => key.startsWith(prefix));
        return holds ? this.cache.withoutHistory(tip) : undefined;
      });
      await this.cache.prune();
    });
  }

  /** Throws if the host would not take a push. It sends nothing. */
  tryPush(): Promise<void> {
    return this.withCache(async () => {
      const commit = this.tip ?? (await this.cache.commit(undefined, new Map()));
      await this.host.push(commit, this.tip, "--dry-run").catch((error) => {
        if (!isFailure(error, LOST_RACE)) throw error;
      });
    });
  }

  private withCache<T>(work: () => Promise<T>): Promise<T> {
    const attempt = async (): Promise<T> => {
      if (!this.isSnapshot || !this.isPulled || !this.cache.exists) await this.pull();
      return work();
    };
    return this.cache.locked(() =>
      attempt().catch((error) => {
        if (!isDamage(error)) throw error;
        this.forget();
        return attempt();
      }),
    );
  }

  private async pull(): Promise<void> {
    const { cache, host } = this;
    if (!cache.exists) await cache.create((await host.refs()).map(({ id }) => id));
    cache.note(USED);
    const before = await cache.tip();
    const tip = (await host.fetch()) ? await cache.tip() : undefined;
    if (tip !== before) await cache.follow(before, tip);
    this.moveTo(tip);
    this.isPulled = true;
  }

  private async list(): Promise<Blobs> {
    this.listed ??= this.tip ? blobsIn(await this.cache.listing(this.tip), this.ref) : new Map();
    return this.listed;
  }

  /** Pushes the commit that `next` makes of the tip, and starts over each time that another machine was faster. */
  private async advance(next: (tip: string | undefined) => Promise<string | undefined>): Promise<void> {
    for (let races = 1, standstills = 0; ; races++) {
      const [from, started] = [this.tip, performance.now()];
      const commit = await next(from);
      if (!commit) return;
      try {
        await this.host.push(commit, from);
        return this.moveTo(commit);
      } catch (error) {
        if (!isFailure(error, LOST_RACE) || races >= MAX_RACES || standstills >= MAX_STANDSTILLS) throw error;
      }
      // The more often a machine loses, the more rivals it has, and the wider they all spread.
      const spreadMs = Math.min((performance.now() - started) * 2 ** races, MAX_PAUSE_MS);
      await sleep(Math.random() * spreadMs, undefined, { signal: this.closed });
      await this.pull();
      standstills = this.tip === from ? standstills + 1 : 0;
    }
  }

  private moveTo(tip: string | undefined): void {
    if (tip !== this.tip) this.listed = undefined;
    this.tip = tip;
  }

  private forget(): void {
    this.cache.discard();
    this.listed = undefined;
  }
}
