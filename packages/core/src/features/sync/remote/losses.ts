import { existsSync } from "node:fs";
import { type Provider, provide } from "../../../base/container.ts";
import { isExpected, messageOf } from "../../../base/errors.ts";
import { counted } from "../../../base/wording.ts";
import { files, type MemoryFiles } from "../../../workspace/memory/files.ts";
import { HistoryLog } from "../history/log.ts";
import type { Route } from "../routes.ts";
import { syncDirOf } from "../status/last-sync.ts";
import { PART_BYTES, type Remote } from "./remote.ts";
import { byRemote, type Remotes, remotes } from "./remotes.ts";

/**
 * Finds what a remote has lost of the history that a first pull needs. A sync goes by the heads alone, so it would not
 * notice until a new machine asked, when the last one that had those commits might be gone.
 */
export class Losses {
  constructor(
    private readonly remotes: Remotes,
    private readonly files: MemoryFiles,
  ) {}

  /** One for each of the named remotes that has lost something. It writes nothing. */
  async warnings(names: string[]): Promise<string[]> {
    const warn = (group: [Route, ...Route[]]): Promise<string[]> =>
      this.remotes.withStorage(group[0], async (storage) => {
        let lost = 0;
        for (const route of group) lost += await this.lostOn(this.remotes.on(storage, route), route);
        const what = `${group[0].name} lacks ${counted(lost, "version")} that a new machine would need.`;
        return lost > 0 ? [`${what} Run \`cpr sync --repair\` to upload what is missing.`] : [];
      });
    const unchecked = (error: unknown): string[] => {
      if (!isExpected(error)) throw error;
      return [`Whether a remote has lost anything could not be checked. ${messageOf(error)}`];
    };
    // Opening the default store would create it.
    const exists = ({ source, name }: Route): boolean => source !== "default" || existsSync(name);
    const routes = this.remotes.routes().filter((each) => !each.paused && names.includes(each.name) && exists(each));
    return (await Promise.all(byRemote(routes).map((group) => warn(group).catch(unchecked)))).flat();
  }

  private async lostOn(remote: Remote, { space }: Route): Promise<number> {
    const { history } = new HistoryLog(syncDirOf(this.files, space));
    const needed = history.headers(history.closure((await remote.list()).heads));
    if (needed.length === 0) return 0;
    const objects = await remote.ownObjects();
    return needed.filter(({ id, size }) => (objects.get(id)?.length ?? 0) < Math.ceil(size / PART_BYTES)).length;
  }
}

export const losses: Provider<Losses> = provide(Losses, [remotes, files]);
