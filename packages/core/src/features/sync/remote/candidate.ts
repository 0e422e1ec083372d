import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { type Provider, provide } from "../../../base/container.ts";
import { CprError } from "../../../base/errors.ts";
import { folderOf, liesWithin, publicAddress } from "../../../base/places/address.ts";
import { git } from "../../../base/places/git.ts";
import type { Home } from "../../../base/places/home.ts";
import type { Project } from "../../../base/places/project.ts";
import type { StorageAdapter } from "../../../ports/storage/storage.ts";
import { type Identity, identity } from "../../../workspace/config/identity.ts";
import { home, project } from "../../../workspace/context.ts";
import { ownAddress, ownKey, type Routes, routes, teamAddress, teamKey } from "../routes.ts";
import { requireUnexposed } from "./exposure.ts";
import { type Remotes, remotes } from "./remotes.ts";
import { settle } from "./settle.ts";

/** Looks at an address before it becomes a remote. */
export class CandidateRemote {
  constructor(
    private readonly project: Project,
    private readonly home: Home,
    private readonly routes: Routes,
    private readonly remotes: Remotes,
    private readonly identity: Identity,
  ) {}

  /** Throws if memory must not go to this address. */
  check(url: URL, isTeam: boolean): void {
    if ([this.project.memoryDir, this.home.userDir].some((folder) => liesWithin(url, pathToFileURL(folder)))) {
      throw new CprError(`${publicAddress(url)} is inside the memory itself. Choose a folder outside it.`);
    }
    const own = isTeam ? ownAddress(this.routes.input()).url : url;
    const team = isTeam ? url : teamAddress(this.routes.input())?.url;
    if (team && liesWithin(own, team)) {
      throw new CprError(
        `Your own remote and the team's would both be in ${publicAddress(team)}, and private memory never goes to the team's. Give each its own folder, bucket or prefix.`,
      );
    }
  }

  /** The address with the server that this environment chooses for it written in, so that it stays there. */
  located(url: URL): Promise<URL> {
    return this.remotes.withStorage({ url, source: "" }, async (storage) => (await storage.locate?.()) ?? url);
  }

  /** Throws unless the store answers. An address that names no server is from then on known to mean the default one. */
  reach(url: URL, create: boolean): Promise<void> {
    const probe = async (storage: StorageAdapter): Promise<void> => {
      for await (const _key of storage.list("user/heads/")) break;
      if (await storage.locate?.()) await settle(this.home, url);
    };
    return this.remotes.withStorage({ url, source: "" }, probe, create);
  }

  /** Why this folder is not the team's own on this machine. Memory that went there would reach nobody. */
  notTheTeams(url: URL): string | undefined {
    if (url.protocol !== "file:" || existsSync(url)) return undefined;
    return `${publicAddress(url)} does not exist. Give the path that the team's folder has on this machine.`;
  }

  /** Whether `.cprrc` names a folder that this machine lacks, and this one has the team's memory: then only the path differs. */
  async isTeamsElsewhere(url: URL): Promise<boolean> {
    const route = this.remotes.routes().find(({ team }) => team);
    if (route?.url.protocol !== "file:" || url.protocol !== "file:" || existsSync(route.url) || !existsSync(url))
      return false;
    return this.remotes.withStorage(
      { url, source: "" },
      async (storage) => (await this.remotes.on(storage, route).list()).heads.length > 0,
    );
  }

  /** Throws if the store is open to people that the memory is not for. */
  requireUnexposed(url: URL, isTeam: boolean, hasNewKey: boolean): Promise<void> {
    const key = (isTeam ? teamKey : ownKey)(this.routes.input());
    const use = { name: publicAddress(url), isTeam, isEncrypted: hasNewKey || key !== undefined };
    return this.remotes.withStorage({ url, source: "" }, (storage) => requireUnexposed(storage, use));
  }

  /** Why git could pick up private memory at this address, if it could. */
  exposedToGit(url: URL): string | undefined {
    const { root } = this.project;
    if (!liesWithin(url, pathToFileURL(root)) || git(root, ["check-ignore", `${folderOf(url)}/user`])) return undefined;
    return `${publicAddress(url)} is inside this project, where your private memory could be committed.`;
  }

  /** Why this address seems to be someone else's own remote, if it does. */
  async ownedByOthers(url: URL): Promise<string | undefined> {
    const authors = await this.authorsOn(url);
    if (authors.length === 0 || authors.includes(this.identity.author)) return undefined;
    return `${publicAddress(url)} holds the private memory of ${authors.join(" and ")}, which would be merged with yours. A team shares a remote with --team.`;
  }

  /** Who last wrote to the private and user spaces there. What cannot be decrypted says nothing. */
  private authorsOn(url: URL): Promise<string[]> {
    return this.remotes.withStorage({ url, source: "" }, async (storage) => {
      const authors = new Set<string>();
      for (const route of this.remotes.routes().filter(({ space }) => space !== "shared")) {
        const remote = this.remotes.on(storage, { ...route, name: publicAddress(url) });
        for (const head of (await remote.list()).heads) {
          const found = await remote.getCommit(head);
          if (found) authors.add(found.commit.author);
        }
      }
      return [...authors];
    });
  }
}

export const candidateRemote: Provider<CandidateRemote> = provide(CandidateRemote, [
  project,
  home,
  routes,
  remotes,
  identity,
]);
