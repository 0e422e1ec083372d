import { inflateRawSync } from "node:zlib";
import { CprError } from "../../packages/core/src/base/errors.ts";
import type { StorageAdapter } from "../../packages/core/src/ports/storage/storage.ts";
import { step } from "./machine.ts";
import type { Random } from "./random.ts";

/** A remote as a file-sync service makes it: each machine has its own copy, and files reach it in any order. */
export class Store {
  readonly objects = new Map<string, Uint8Array>();
  writes = 0;
  /** How often a request fails, before or after it has had its effect. */
  failureRate = 0;
  /** Otherwise every machine sees each write at once. */
  late = false;
  private readonly views = new Map<string, Map<string, Uint8Array>>();

  constructor(private readonly random: Random) {}

  /** Brings about this share of the changed keys to a machine. */
  deliver(machine: string, share: number) {
    const view = this.view(machine);
    for (const key of [...new Set([...view.keys(), ...this.objects.keys()])].sort()) {
      const bytes = this.objects.get(key);
      if (view.get(key) === bytes || !this.random.chance(share)) continue;
      if (bytes) view.set(key, bytes);
      else view.delete(key);
    }
  }

  /** All that someone who can read the remote could read. */
  contents() {
    const commits = [...this.objects].filter(([key]) => key.includes("/commits/"));
    return commits.map(([, bytes]) => inflateRawSync(bytes.subarray(9)).toString()).join("\n");
  }

  adapter(machine: string): StorageAdapter {
    if (!this.late) this.deliver(machine, 1);
    const view = this.view(machine);
    const mayFail = () => {
      step();
      if (this.random.chance(this.failureRate)) throw new CprError("The remote did not answer.");
    };
    const write = async (change: (map: Map<string, Uint8Array>) => void) => {
      mayFail();
      this.writes++;
      change(view);
      change(this.objects);
      mayFail();
    };
    const { random } = this;
    return {
      get: async (key) => {
        mayFail();
        return view.get(key);
      },
      put: (key, bytes) => write((map) => map.set(key, bytes)),
      delete: (key) => write((map) => map.delete(key)),
      async *list(prefix) {
        mayFail();
        const keys = [...view.keys()].filter((key) => key.startsWith(prefix));
        yield* random.chance(0.5) ? keys : keys.reverse();
      },
      close: async () => {},
    };
  }

  private view(machine: string) {
    if (!this.views.has(machine)) this.views.set(machine, new Map());
    return this.views.get(machine);
  }
}
