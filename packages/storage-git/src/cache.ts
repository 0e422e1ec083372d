import { createHash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { LockBusy, withLock } from "@cpr-memory/core/kit";
import type { Setting } from "./environment.ts";
import type { Git } from "./git.ts";
import { type Base, type Changes, commitScript, keyAt } from "./layout.ts";

/** Where the cache keeps the host's ref. */
export const TIP = "refs/cpr/tip";

/** The note that a cache is in use. */
export const USED = "used";

const HOUR_MS = 3_600_000;
const LOCK_WAIT_MS = 120_000;
/** Protocol 0 saves a request, but lists every ref of the repository each time. */
const FEW_REFS = 1000;

/** They override the user's own, which are meant for projects. */
const SETTINGS: Setting[] = [
  ["core.hooksPath", "/dev/null"],
  ["core.fsmonitor", "false"],
  ["core.logAllRefUpdates", "false"],
  // What cpr stores is compressed already, and no part resembles another.
  ["core.compression", "1"],
  ["core.bigFileThreshold", "512k"],
  ["gc.auto", "1000"],
  ["gc.bigPackThreshold", "0"],
  ["gc.autoDetach", "false"],
  ["maintenance.auto", "false"],
];

const digest = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 32);

function isRecent(path: string): boolean {
  const age = Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
  return Math.abs(age) < HOUR_MS;
}

/** A bare repository in the cpr home with a copy of one ref. It can be deleted at any time. */
export class Cache {
  readonly git: Git;
  private readonly dir: string;

  constructor(
    git: Git,
    identity: string,
    private readonly closed: AbortSignal,
  ) {
    this.dir = join(git.cwd, digest(identity));
    this.git = git.with(SETTINGS, { ...git.env, GIT_DIR: this.dir });
  }

  /** Projects that share a remote share its cache. A killed git leaves locks of its own, so its cache is dropped. */
  async locked<T>(work: () => Promise<T>): Promise<T> {
    const stepMs = 500;
    for (let waitedMs = 0; ; waitedMs += stepMs) {
      this.closed.throwIfAborted();
      try {
        return await withLock(`${this.dir}.lock`, work, stepMs, () => this.discard());
      } catch (error) {
        if (!(error instanceof LockBusy) || waitedMs > LOCK_WAIT_MS) throw error;
      }
    }
  }

  get exists(): boolean {
    return existsSync(join(this.dir, "HEAD"));
  }

  /** `ids` are those of all the host's refs. */
  async create(ids: string[]): Promise<void> {
    await this.git.run([
      "init",
      "--bare",
      "--template=",
      `--object-format=${ids[0]?.length === 64 ? "sha256" : "sha1"}`,
    ]);
    appendFileSync(join(this.dir, "config"), `[protocol]\n\tversion = ${ids.length > FEW_REFS ? 2 : 0}\n`);
  }

  discard(): void {
    rmSync(this.dir, { recursive: true, force: true, maxRetries: 3 });
  }

  async tip(): Promise<string | undefined> {
    return (await this.git.ask(["rev-parse", "--verify", "--quiet", TIP]))?.trim();
  }

  listing(commit: string): Promise<string> {
    return this.git.run(["ls-tree", "-r", "-z", commit]);
  }

  async commit(base: Base, changes: Changes): Promise<string> {
    const input = commitScript(base, changes);
    return (await this.git.run(["fast-import", "--quiet", "--done"], { input })).trim();
  }

  /** A commit with the same files and no parent. */
  async withoutHistory(commit: string): Promise<string> {
    return this.commit({ tree: (await this.git.run(["rev-parse", `${commit}^{tree}`])).trim() }, new Map());
  }

  /** The keys that had another value in some earlier commit. */
  async replacedKeys(commit: string): Promise<string[]> {
    const args = ["log", "--format=", "--name-only", "--no-renames", "--no-show-signature", "--diff-filter=DM"];
    return (await this.git.run([...args, commit, "--"])).split("\n").map(keyAt);
  }

  /** After the host's ref has moved. History that it has dropped may have been purged, so it goes here too. */
  async follow(before: string | undefined, after: string | undefined): Promise<void> {
    if (!before) return;
    if (!after) await this.git.run(["update-ref", "-d", TIP]);
    const isKept = after && (await this.git.ask(["merge-base", "--is-ancestor", before, after])) !== undefined;
    await (isKept ? this.tidy() : this.prune());
  }

  /** Packs loose objects once there are many. It is only for speed, so it may fail. */
  async tidy(): Promise<void> {
    await this.git.ask(["gc", "--auto", "--quiet"]);
  }

  /** Deletes every object that the tip does not reach, and the idle caches, which may be of an earlier address. */
  async prune(): Promise<void> {
    await this.git.run(["gc", "--prune=now", "--quiet"]);
    const parent = dirname(this.dir);
    for (const name of readdirSync(parent).filter((each) => /^[\da-f]{32}$/.test(each))) {
      const dir = join(parent, name);
      const isIdle = !existsSync(`${dir}.lock`) && !isRecent(join(dir, "notes", digest(USED)));
      if (isIdle) rmSync(dir, { recursive: true, force: true });
    }
  }

  /** Remembers for an hour that something holds. */
  note(fact: string): void {
    mkdirSync(join(this.dir, "notes"), { recursive: true });
    writeFileSync(join(this.dir, "notes", digest(fact)), "\n");
  }

  hasNoted(fact: string): boolean {
    return isRecent(join(this.dir, "notes", digest(fact)));
  }
}
