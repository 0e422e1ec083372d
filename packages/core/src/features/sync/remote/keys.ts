import { type Provider, provide } from "../../../base/container.ts";
import { CprError } from "../../../base/errors.ts";
import { publicAddress } from "../../../base/places/address.ts";
import type { Environment, Home } from "../../../base/places/home.ts";
import { parseKey } from "../../../model/commits/key.ts";
import type { Space } from "../../../model/spaces.ts";
import { updateUserConfig } from "../../../workspace/config/user-config.ts";
import { environment, home } from "../../../workspace/context.ts";
import { requireFitting, yieldTo } from "../rotation/adopt.ts";
import { type Rotations, rotations } from "../rotation/rotations.ts";
import { ownKey, type Route, type Routes, routes, teamKey } from "../routes.ts";
import { keyCommand, keyVariable } from "./key-check.ts";
import { type Remotes, remotes } from "./remotes.ts";
import { type RemoteSettings, remoteSettings } from "./settings.ts";

export type GivenKey = NonNullable<Route["key"]>;

/** The keys that this machine encrypts its own remote and the team's with. */
export class RemoteKeys {
  constructor(
    private readonly env: Environment,
    private readonly home: Home,
    private readonly configured: Routes,
    private readonly remotes: Remotes,
    private readonly settings: RemoteSettings,
    private readonly rotations: Rotations,
  ) {}

  current(isTeam: boolean): string {
    const key = (isTeam ? teamKey : ownKey)(this.configured.input());
    if (key) return key.text.trim();
    throw new CprError(
      `This machine has no key for ${isTeam ? "the team's" : "your"} remote. ${keyCommand("set", isTeam)} saves one.`,
    );
  }

  /** The spaces that share the key. The user's comes first, as in a sync: its records of rotations hold for every project. */
  routes(isTeam: boolean): Route[] {
    return this.remotes
      .routes()
      .filter(({ team }) => Boolean(team) === isTeam)
      .toReversed();
  }

  /** Refuses a key that a remote contradicts. Returns the spaces to encrypt, and whether all are in the default store. */
  async set(key: GivenKey, isTeam: boolean): Promise<{ spaces: Space[]; isDefault: boolean }> {
    this.requireNoVariable(isTeam);
    const { remotes, rotations } = this;
    const own = this.routes(isTeam);
    const active = own.filter(({ paused, source }) => !paused && source !== "default");
    const [first] = active;
    if (first) {
      // The key that it brings in may be nowhere but in the config.
      if (rotations.pending(first)) await rotations.finish(first);
      await remotes.withStorage(first, async (storage) => {
        for (const route of active) await requireFitting(remotes.on(storage, { ...route, key }), isTeam);
        for (const route of active) await yieldTo(parseKey(key.text, key.source), remotes.on(storage, route));
      });
    }
    await this.save(key.text, isTeam);
    return { spaces: active.map(({ space }) => space), isDefault: own.every(({ source }) => source === "default") };
  }

  /** Throws unless the key can be saved for an address that is about to become the remote. */
  async checkFor(url: URL, key: GivenKey, isTeam: boolean): Promise<void> {
    this.requireNoVariable(isTeam);
    const name = publicAddress(url);
    const route: Route = {
      url,
      name,
      source: "",
      key,
      space: isTeam ? "shared" : "user",
      team: isTeam ? name : undefined,
    };
    await this.remotes.withStorage(route, (storage) => requireFitting(this.remotes.on(storage, route), isTeam));
  }

  save(key: string | undefined, isTeam: boolean): Promise<void> {
    return isTeam ? this.settings.setTeamKey(key) : updateUserConfig(this.home, (config) => ({ ...config, key }));
  }

  requireNoVariable(isTeam: boolean): void {
    const variable = keyVariable(isTeam);
    if (!this.env[variable]) return;
    throw new CprError(
      `$${variable} is set, and would override the key in your config. Change it there, or unset it and use ${keyCommand("set", isTeam)}.`,
    );
  }
}

export const remoteKeys: Provider<RemoteKeys> = provide(RemoteKeys, [
  environment,
  home,
  routes,
  remotes,
  remoteSettings,
  rotations,
]);
