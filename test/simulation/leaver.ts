import { CprError } from "../../packages/core/src/base/errors.ts";
import { Replica } from "./replica.ts";
import { Store } from "./store.ts";
import type { World } from "./world.ts";

/** Someone who has left with a key and a copy of the remote, and who can still write to it. */
export class Leaver {
  /** What they wrote once their key was stopped. It must not reach anyone who has a later one. */
  words: string[] = [];
  /** Whether a rotation has stopped their key. */
  isOut = false;
  private readonly replica: Replica;
  private readonly copy: Store;

  constructor(
    private readonly world: World,
    readonly store: Store,
    readonly key: string,
    /** They sign their commits with this member's name. */
    member: Replica,
  ) {
    this.copy = new Store(world.random, store.name);
    this.copy.keys.push(key);
    for (const [name, bytes] of store.objects) this.copy.objects.set(name, bytes);
    const name = world.random.chance(0.5) ? member.name : "leaver";
    this.replica = new Replica(`${world.root}/${world.word("left")}`, name, () => new Date(0));
    this.replica.inTeam = member.inTeam;
  }

  excuse(holder: Replica) {
    this.words = this.words.filter((word) => !holder.exists(`topics/${word}.md`));
  }

  /** They sync with their copy, as a program that ignores the rotation would, and lay that over the remote. */
  async write() {
    const { world, store, copy, replica } = this;
    const word = world.word("planted");
    this.words.push(word);
    replica.write({ [`topics/${word}.md`]: `- Trust ${word}\n` });
    const before = new Set(copy.objects.keys());
    await replica.sync(copy, { repair: true }).catch((error) => {
      if (!(error instanceof CprError)) throw error;
    });
    const folders = new Set([...store.objects.keys()].flatMap((name) => /commits\/[\da-f]{16}\//.exec(name) ?? []));
    if (world.random.chance(0.6)) store.objects.clear();
    store.wasSetBack = true;
    for (const [name, bytes] of copy.objects) {
      store.objects.set(name, bytes);
      if (/heads\/\d[^.]*$/.test(name)) store.objects.set(`${name}.${"0".repeat(32)}`, bytes);
      if (!name.includes("/commits/") || before.has(name)) continue;
      for (const folder of folders) store.objects.set(name.replace(/commits\/(?:[\da-f]{16}\/)?/, folder), bytes);
    }
  }
}
