import { type Provider, provide } from "../../../base/container.ts";
import { CprError } from "../../../base/errors.ts";
import type { Environment, Home } from "../../../base/places/home.ts";
import type { Space } from "../../../model/spaces.ts";
import { updateUserConfig } from "../../../workspace/config/user-config.ts";
import { environment, home } from "../../../workspace/context.ts";
import { type Remotes, remotes } from "./remotes.ts";
import { type RemoteSettings, remoteSettings } from "./settings.ts";

/** The keys that this machine encrypts its own remote and the team's with. */
export class RemoteKeys {
  constructor(
    private readonly env: Environment,
    private readonly home: Home,
    private readonly remotes: Remotes,
    private readonly settings: RemoteSettings,
  ) {}

  /** Refuses a key that a remote contradicts. Returns the spaces to encrypt, and whether all are in the default store. */
  async set(key: { text: string; source: string }, isTeam: boolean): Promise<{ spaces: Space[]; isDefault: boolean }> {
    const variable = isTeam ? "CPR_TEAM_KEY" : "CPR_KEY";
    if (this.env[variable]) throw new CprError(`$${variable} is set, and would override it. Unset it.`);
    const own = this.remotes.routes().filter(({ team }) => Boolean(team) === isTeam);
    const active = own.filter(({ paused, source }) => !paused && source !== "default");
    for (const route of active) {
      await this.remotes.withStorage(route, async (storage) => {
        const remote = this.remotes.on(storage, { ...route, key });
        const { keyId } = await remote.list();
        if (keyId && keyId !== remote.key?.id)
          throw new CprError(`Remote ${remote.name}: it is encrypted with another key. Nothing was changed.`);
      });
    }
    await this.save(key.text, isTeam);
    return { spaces: active.map(({ space }) => space), isDefault: own.every(({ source }) => source === "default") };
  }

  save(key: string | undefined, isTeam: boolean): Promise<void> {
    return isTeam
      ? this.settings.setTeamOverride({ key })
      : updateUserConfig(this.home, (config) => ({ ...config, key }));
  }
}

export const remoteKeys: Provider<RemoteKeys> = provide(RemoteKeys, [environment, home, remotes, remoteSettings]);
