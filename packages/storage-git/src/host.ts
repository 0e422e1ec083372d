import { messageOf, type Patience, StorageCalls, withRetries } from "@cpr-memory/core/kit";
import { TIP } from "./cache.ts";
import type { Setting } from "./environment.ts";
import { CONNECTION_LOST } from "./errors.ts";
import { type Git, isFailure } from "./git.ts";
import { type Endpoint, REMOTE } from "./origin.ts";

const SETTINGS: Setting[] = [
  ["credential.interactive", "false"],
  // Only a fetch that keeps its pack reports progress.
  ["fetch.unpackLimit", "1"],
  ["push.pushOption", ""],
  ["push.negotiate", "false"],
  // Ends a git that has outlived cpr.
  ["http.lowSpeedLimit", "1"],
  ["http.lowSpeedTime", "120"],
];

export interface Ref {
  id: string;
  name: string;
}

/** The commands that reach a repository. Each fails once git has been silent for too long. */
export class Host {
  readonly git: Git;
  private readonly calls: StorageCalls;

  constructor(
    git: Git,
    name: string,
    endpoint: Endpoint,
    private readonly ref: string,
    patience: Patience | undefined,
    private readonly beforePush?: () => void,
  ) {
    this.git = git.with([...endpoint.settings, ...SETTINGS, [`remote.${REMOTE}.fetch`, `+${ref}:${TIP}`]]);
    const whenSilent = "Check the address and your network, and that git can reach it without asking anything.";
    this.calls = new StorageCalls({ name, explain: messageOf, whenSilent }, patience);
  }

  /** The address after the user's `insteadOf` rules. */
  async address(): Promise<string> {
    return (await this.git.run(["ls-remote", "--get-url", REMOTE])).trim();
  }

  async refs(): Promise<Ref[]> {
    const listing = await this.run(["-c", "protocol.version=0", "ls-remote", REMOTE]);
    return [...listing.matchAll(/^([\da-f]+)\t(.*)$/gm)].map(([, id = "", name = ""]) => ({ id, name }));
  }

  /** Updates the cache's tip. False if the host has no such ref. */
  async fetch(): Promise<boolean> {
    try {
      await this.run(["fetch", "--progress", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", REMOTE]);
      return true;
    } catch (error) {
      if (isFailure(error, /couldn't find remote ref/)) return false;
      throw error;
    }
  }

  /** Moves the ref, and the cache's tip with it, only if it still is at `from`. */
  async push(commit: string, from: string | undefined, ...flags: string[]): Promise<void> {
    const plain = ["--progress", "--no-verify", "--no-signed", "--no-follow-tags", "--recurse-submodules=no"];
    const lease = `--force-with-lease=${this.ref}:${from ?? ""}`;
    this.beforePush?.();
    await this.run(["push", ...plain, ...flags, lease, REMOTE, `${commit}:${this.ref}`]);
  }

  private run(args: string[]): Promise<string> {
    const isLost = (error: unknown): boolean => isFailure(error, CONNECTION_LOST);
    const onProgress = (): void => this.calls.moved();
    return this.calls.run((signal) => withRetries(signal, isLost, () => this.git.run(args, { signal, onProgress })));
  }
}
