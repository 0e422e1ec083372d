import { type Provider, provide } from "../../../base/container.ts";
import { CprError, isExpected, messageOf } from "../../../base/errors.ts";
import type { OnProgress } from "../../../base/parallel.ts";
import { newKey } from "../../../model/commits/key.ts";
import type { Space } from "../../../model/spaces.ts";
import { keyCommand } from "../remote/key-check.ts";
import { type RemoteKeys, remoteKeys } from "../remote/keys.ts";
import { type Remotes, remotes } from "../remote/remotes.ts";
import type { Route } from "../routes.ts";
import { ownPrefixes, planRotation } from "./plan.ts";
import { type Rotations, rotations } from "./rotations.ts";

/** Replaces the key of the user's own remote or of the team's. */
export class Rotator {
  constructor(
    private readonly keys: RemoteKeys,
    private readonly remotes: Remotes,
    private readonly rotations: Rotations,
  ) {}

  /** Rotates to `given` or a new key, or finishes the rotation that was cut short. Returns the spaces that use the key. */
  async rotate(given: string | undefined, isTeam: boolean, onProgress?: OnProgress): Promise<Space[]> {
    this.keys.requireNoVariable(isTeam);
    await this.rotations.locked(this.route(isTeam), async () => {
      const pending = this.rotations.pending(this.route(isTeam));
      if (pending) await this.finish(isTeam, onProgress);
      if (pending && (given ?? pending.to) === pending.to) return;
      await this.begin(given ?? newKey(), isTeam);
      await this.finish(isTeam, onProgress);
    });
    return this.keys.routes(isTeam).map(({ space }) => space);
  }

  /** Both keys are on disk before the remote is written to. */
  private async begin(to: string, isTeam: boolean): Promise<void> {
    const { keys, remotes } = this;
    const [route, from] = [this.route(isTeam), keys.current(isTeam)];
    const rotation = await remotes.withStorage(route, async (storage) => {
      const prefixes = keys.routes(isTeam).map((each) => remotes.prefixFor(each));
      const others = isTeam ? [] : await ownPrefixes(storage);
      return planRotation({ from, to, isTeam, prefixes, others }, (prefix) => remotes.on(storage, route, prefix));
    });
    this.rotations.save(route, rotation);
    await keys.save(to, isTeam);
  }

  private async finish(isTeam: boolean, onProgress?: OnProgress): Promise<void> {
    const route = this.route(isTeam);
    const stands = await this.rotations.finish(route, onProgress).catch((error) => {
      if (!isExpected(error)) throw error;
      throw new CprError(
        `${messageOf(error)}\nThe new key is saved, and the rotation is not complete. Run ${keyCommand("rotate", isTeam)} again when this is mended.`,
      );
    });
    if (stands) return;
    throw new CprError(
      `Remote ${route.name}: someone else replaced its key at the same time, and theirs stands. Pipe it to ${keyCommand("set", isTeam)}. Your work here is kept, and is sent then.`,
    );
  }

  /** Read anew each time, since the key in it changes. */
  private route(isTeam: boolean): Route {
    const all = this.keys.routes(isTeam);
    const [route] = all;
    const paused = all.find((each) => each.paused)?.paused;
    if (!route) throw new CprError("This project has no team remote.");
    if (paused) throw new CprError(`Sync is paused. ${paused}`);
    if (route.source === "default") throw new CprError("You have no remote, and the store on this machine has no key.");
    return route;
  }
}

export const rotator: Provider<Rotator> = provide(Rotator, [remoteKeys, remotes, rotations]);
