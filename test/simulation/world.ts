import { MemoryFolder } from "../../packages/core/src/features/setup/memory-folder.ts";
import type { SyncOptions } from "../../packages/core/src/features/sync/options.ts";
import { newKey } from "../../packages/core/src/model/commits/key.ts";
import { BY_COMMAND, BY_HAND, type Editing } from "./edits.ts";
import { killedAfter, outsideTheProcess, seedSystem } from "./machine.ts";
import { Model } from "./model.ts";
import { Random } from "./random.ts";
import { Replica } from "./replica.ts";
import { checkNothingPlanted } from "./rotations.ts";
import { Store } from "./store.ts";

/** The most writes and requests that a sync of this size makes, roughly. */
const STEPS = 45;
/** Joining a team is refused while a held file would go with deleted lines, and so is a key that is out of date. */
const REFUSALS = /^Nothing was published|did not answer|(?:was|being|been) replaced|encrypted with another key/;

/** The replicas, their remotes and the model of one run. */
export class World {
  readonly random: Random;
  readonly model = new Model();
  readonly replicas: Replica[] = [];
  readonly own: Store;
  readonly team: Store;
  /** Half of the runs are, and their keys are rotated. */
  readonly isEncrypted: boolean;
  readonly topics = ["topics/api.md"];
  /** What has happened, for the report of a failure. */
  readonly trace: string[] = [];
  /** Texts that must not be on the team's remote, and those of each purge. */
  unpublished: string[] = [];
  readonly purged = new Map<string, string>();
  killRate = 0;
  private words = 0;
  private minutes = 0;
  private readonly had = new Map<Replica, Set<string>>();

  constructor(
    readonly root: string,
    seed: number,
  ) {
    this.random = new Random(seed);
    seedSystem(this.random);
    this.own = new Store(this.random, "own");
    this.team = new Store(this.random, "team");
    this.isEncrypted = (seed + 1) % 4 < 2;
    if (this.isEncrypted) for (const store of [this.own, this.team]) store.keys.push(newKey());
  }

  word = (kind: string) => `${kind}${String(++this.words).padStart(4, "0")}`;

  storeOf(replica: Replica) {
    return replica.inTeam ? this.team : this.own;
  }

  /** Each machine's clock is wrong by up to two days. */
  add() {
    const skew = (this.random.below(5) - 2) * 1440;
    const clock = () => new Date(Date.UTC(2026, 2, 5, 0, skew + this.minutes++));
    const replica = new Replica(this.root, `r${this.replicas.length}`, clock);
    this.replicas.push(replica);
    this.had.set(replica, new Set());
    return replica;
  }

  /** As `cpr init` does it. */
  async join(inTeam = false) {
    const replica = Object.assign(this.add(), { inTeam });
    await this.sync(replica, { pull: true });
    await new MemoryFolder(replica.files).writeStarterFiles();
    return replica;
  }

  /** The replica no longer knows what it once had. */
  forget(replica: Replica) {
    this.had.set(replica, new Set());
  }

  async edit(replica: Replica) {
    const name = this.random.pick([...Object.keys(BY_COMMAND), "task", ...Object.keys(BY_HAND)]);
    if (name in BY_HAND) return this.editByHand(replica, name);
    const before = replica.entries();
    await BY_COMMAND[name](this.editing(replica));
    this.noteEdit(replica, name, before);
  }

  editByHand(replica: Replica, name = this.random.pick(Object.keys(BY_HAND))) {
    const before = replica.entries();
    BY_HAND[name](this.editing(replica));
    this.noteEdit(replica, name, before);
  }

  noteEdit(replica: Replica, name: string, before) {
    const after = replica.entries();
    const only = (these, those) => these.filter(({ text }) => !those.some((each) => each.text === text));
    const shown = (entries) => JSON.stringify(entries.map(({ text }) => text));
    this.trace.push(`${replica.name} ${name}: ${shown(only(before, after))} -> ${shown(only(after, before))}`);
    this.model.acted(before, after);
    const { bases } = replica.state;
    for (const { name, path } of only(before, after)) {
      if (!bases.has(path)) this.model.excuse(name, "it was changed in a file that had no base");
    }
  }

  /** Undefined if it was killed. With `interrupted`, someone edits a file in the middle of it. */
  async sync(replica: Replica, options: SyncOptions = {}, interrupted = false, killAt?: number) {
    const { random } = this;
    const steps = killAt ?? (random.chance(this.killRate) ? random.below(STEPS) : Number.POSITIVE_INFINITY);
    let waiting = interrupted;
    replica.meanwhile = () => {
      if (waiting) outsideTheProcess(() => this.editByHand(replica));
      waiting = false;
    };
    const outcome = await killedAfter(steps, () => replica.sync(this.storeOf(replica), options)).catch((error) => {
      if (!REFUSALS.test(error.message)) throw error;
      if (error.message.includes("key was replaced")) replica.keyring(this.storeOf(replica)).wasTold();
      return { failure: error, state: replica.state };
    });
    const result = !outcome
      ? `killed at ${steps}`
      : outcome.failure
        ? `failed: ${outcome.failure.message}`
        : `pulled ${outcome.report.pulled}`;
    const heads = replica.state.heads.map((id) => id.slice(0, 7));
    this.trace.push(`${replica.name} sync ${Object.keys(options)}: ${result}; heads ${heads}`);
    if (outcome && !outcome.failure) checkNothingPlanted(this, replica);
    if (outcome && !outcome.failure && !interrupted && outcome.state.heads.length > 0) {
      const held = outcome.report.held.map(({ path }) => path);
      this.model.synced(replica, this.had.get(replica), held);
      for (const { name, path } of replica.entries()) if (!held.includes(path)) this.had.get(replica).add(name);
    }
    return outcome;
  }

  /** Runs a command about keys, which may be killed or refused. */
  async command(work: () => Promise<void>) {
    const steps = this.random.chance(2 * this.killRate) ? this.random.below(2 * STEPS) : Number.POSITIVE_INFINITY;
    const result = await killedAfter(steps, () => work().then(() => "done")).catch((error) => {
      if (!REFUSALS.test(error.message)) throw error;
      return error.message;
    });
    this.trace.push(result ?? `killed at ${steps}`);
  }

  private editing(replica: Replica): Editing {
    return { replica, random: this.random, word: this.word, topics: this.topics };
  }
}
