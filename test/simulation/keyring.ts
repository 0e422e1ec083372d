import assert from "node:assert/strict";
import { Remote } from "../../packages/core/src/features/sync/remote/remote.ts";
import { requireFitting, yieldTo } from "../../packages/core/src/features/sync/rotation/adopt.ts";
import { planRotation } from "../../packages/core/src/features/sync/rotation/plan.ts";
import { type Rotation, RotationRun } from "../../packages/core/src/features/sync/rotation/rotation.ts";
import { keyIdOf } from "../../packages/core/src/model/commits/envelope.ts";
import { newKey, parseKey } from "../../packages/core/src/model/commits/key.ts";
import { step } from "./machine.ts";
import type { Store } from "./store.ts";

export const PREFIX = "space";
export const keyOf = (text: string) => parseKey(text, "The key");

/** What one machine's home has for one remote: its key, the records that it has seen, and a rotation under way. */
export class Keyring {
  key: string | undefined;
  rotation: Rotation | undefined;
  /** The ids of the keys that this machine knows to be replaced. */
  private readonly retired = new Set<string>();
  private readonly records = new Set<string>();

  constructor(
    private readonly store: Store,
    private readonly machine: string,
  ) {
    this.key = store.keys.at(-1);
  }

  open(key = this.key) {
    const storage = this.store.adapter(this.machine);
    const put = (name: string, bytes: Uint8Array) => {
      const id = keyIdOf(bytes);
      const isExposed = this.retired.has(id) || (id === null && this.key);
      if (isExposed) this.store.leaks.push(`${this.machine} wrote what a replaced key can read`);
      return storage.put(name, bytes);
    };
    const add = async (records: string[]) => {
      step();
      for (const record of records) this.records.add(record);
    };
    const kept = { all: () => [...this.records], add };
    return new Remote({ ...storage, put }, PREFIX, this.store.name, key && keyOf(key), kept);
  }

  wasTold() {
    this.retired.add(keyOf(this.key).id);
  }

  /** As `cpr key rotate` does it, up to its first write. */
  async begin() {
    const request = { from: this.key, to: newKey(), isTeam: true, prefixes: [PREFIX], others: [] };
    const rotation = await planRotation(request, () => this.open());
    step();
    this.wasTold();
    this.rotation = rotation;
    this.key = rotation.to;
    this.store.earlier.set(rotation.to, rotation.from);
  }

  async finish() {
    const { rotation, store } = this;
    if (!rotation) return;
    const remote = this.open();
    const save = (changed: Rotation) => {
      step();
      // To a rotation that starts late, what the person who left has written so far is ordinary work.
      if (!this.rotation.spaces[0].heads) store.stopped(rotation.from);
      this.rotation = structuredClone(changed);
    };
    const stands = await new RotationRun(structuredClone(rotation), {
      open: (_, key) => remote.withKey(key),
      save,
    }).finish();
    step();
    assert(stands || !rotation.decided, "a rotation gave way after it was decided");
    if (stands) store.keys.push(rotation.to);
    this.rotation = undefined;
  }

  /** As `cpr key set` does it, with the key of the last rotation that was finished. */
  async takeLatest() {
    await this.finish();
    const latest = this.store.keys.at(-1);
    if (latest === this.key) return;
    await requireFitting(this.open(latest), true);
    await yieldTo(keyOf(latest), this.open());
    step();
    this.key = latest;
  }
}
