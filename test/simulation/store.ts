import { inflateRawSync } from "node:zlib";
import { CprError } from "../../packages/core/src/base/errors.ts";
import { unwrap } from "../../packages/core/src/model/commits/envelope.ts";
import { parseKey } from "../../packages/core/src/model/commits/key.ts";
import type { StorageAdapter } from "../../packages/core/src/ports/storage/storage.ts";
import type { Leaver } from "./leaver.ts";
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
  /** Its first key, if it is encrypted, and that of each finished rotation. */
  readonly keys: string[] = [];
  /** For the key of each rotation that was begun, the one that it was to replace. */
  readonly earlier = new Map<string, string>();
  readonly leavers: Leaver[] = [];
  /** Whether one of them has put old objects back. */
  wasSetBack = false;
  readonly leaks: string[] = [];
  private readonly views = new Map<string, Map<string, Uint8Array>>();

  constructor(
    private readonly random: Random,
    readonly name: string,
  ) {}

  follows(key: string | undefined, old: string): boolean {
    return this.earlier.has(key) && (this.earlier.get(key) === old || this.follows(this.earlier.get(key), old));
  }

  /** A rotation has noted what it carries over from this key. */
  stopped(key: string) {
    for (const leaver of this.leavers) if (leaver.key === key) Object.assign(leaver, { isOut: true, words: [] });
  }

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

  /** All that someone who can read the remote could read, with any key. Objects that were put back are not cpr's doing. */
  contents() {
    const texts = this.wasSetBack ? this.keys.slice(-1) : new Set([...this.keys, ...this.earlier.keys()]);
    const keys = [undefined, ...[...texts].map((text) => parseKey(text, "The key"))];
    const commits = [...this.objects].filter(([name]) => name.includes("/commits/"));
    const parts = commits.flatMap(([name, bytes]) => keys.flatMap((key) => unwrap(bytes, name, key) ?? []));
    return parts.map((part) => inflateRawSync(part.subarray(4)).toString()).join("\n");
  }

  adapter(machine: string): StorageAdapter {
    if (!this.late) this.deliver(machine, 1);
    const view = this.view(machine);
    const seen = this.late ? view : this.objects;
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
        return seen.get(key);
      },
      put: (key, bytes) => write((map) => map.set(key, bytes)),
      delete: (key) => write((map) => map.delete(key)),
      async *list(prefix) {
        mayFail();
        const keys = [...seen.keys()].filter((key) => key.startsWith(prefix));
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
