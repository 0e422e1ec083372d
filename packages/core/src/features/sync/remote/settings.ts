import { basename } from "node:path";
import { derive, type Lazy, type Provider, provide } from "../../../base/container.ts";
import { CprError } from "../../../base/errors.ts";
import { readText } from "../../../base/files/read.ts";
import { writeAtomic } from "../../../base/files/write.ts";
import { hasCredentials, isSamePlace, parseAddress, publicAddress } from "../../../base/places/address.ts";
import { isGit } from "../../../base/places/git-address.ts";
import type { Environment, Home } from "../../../base/places/home.ts";
import { portableFolder } from "../../../base/places/portable-folder.ts";
import type { Project } from "../../../base/places/project.ts";
import type { Settings } from "../../../model/settings.ts";
import { isDerived } from "../../../model/spaces.ts";
import { type Approval, requireApproval, setApproval } from "../../../workspace/config/approval.ts";
import { withTeamRemote } from "../../../workspace/config/project-file.ts";
import { readUserConfig, type TeamOverride, updateUserConfig } from "../../../workspace/config/user-config.ts";
import { approval, environment, home, project, settings } from "../../../workspace/context.ts";
import { files, type MemoryFiles } from "../../../workspace/memory/files.ts";
import { type Open, opener, type Workspace } from "../../../workspace/open.ts";
import { type Engines, engines } from "../engines.ts";
import { teamOverride } from "../routes.ts";
import { readStatus, syncDirOf, writeStatus } from "../status/last-sync.ts";
import { updateKnownRemotes } from "./known.ts";

/** As the user's config keeps it. */
function fullAddress(url: URL): string {
  return url.protocol === "file:" || (isGit(url) && !hasCredentials(url)) ? publicAddress(url) : url.href;
}

/** Changes which remotes are used. A workspace has to be opened again to see the change. */
export class RemoteSettings {
  constructor(
    private readonly project: Project,
    private readonly home: Home,
    private readonly settings: Settings,
    private readonly approval: Approval,
    private readonly files: MemoryFiles,
    private readonly engines: Engines,
  ) {}

  /** The project's id. A changed remote need not be approved yet, since these commands are about to replace it. */
  teamProject(): string {
    const { approval } = this;
    if (!approval.approved && approval.changed.join() !== "remote") requireApproval(approval);
    const id = this.settings.project;
    if (!id) throw new CprError('.cprrc has no "project". Give it an id that all clones share.');
    return id;
  }

  /** Sets the user's own remote, and remembers the one that is left, which a later purge has to clear. */
  async setOwnRemote(url: URL | undefined): Promise<void> {
    const { remote } = readUserConfig(this.home);
    const old = remote
      ? [parseAddress(remote, this.project.mainRoot, `The remote in ${this.home.configFile}`).href]
      : [];
    await updateKnownRemotes(this.home, "former", (all) =>
      [...all, ...old].filter((each) => !url || !isSamePlace(url, new URL(each))),
    );
    await updateUserConfig(this.home, (config) => ({ ...config, remote: url && fullAddress(url) }));
  }

  /** Sets this machine's form of the address in `.cprrc`. */
  setLocalAddress(url: URL | undefined, committed = this.settings.remote): Promise<void> {
    return this.setTeamOverride({ remote: url && fullAddress(url), replaces: url && committed });
  }

  setTeamKey(key: string | undefined): Promise<void> {
    return this.setTeamOverride({ key });
  }

  private setTeamOverride(change: TeamOverride): Promise<void> {
    const id = this.teamProject();
    return updateUserConfig(this.home, (config) => {
      const own = { ...teamOverride(config, id), ...change };
      const others = Object.entries(config.projects ?? {}).filter(([name]) => name !== id);
      const projects = own.remote || own.key ? [...others, [id, own]] : others;
      return { ...config, projects: projects.length > 0 ? Object.fromEntries(projects) : undefined };
    });
  }

  /** The team's address as `.cprrc` has it. */
  committed(url: URL): string {
    return url.protocol === "file:" ? portableFolder(publicAddress(url), this.project.mainRoot) : publicAddress(url);
  }

  /** Writes `.cprrc`, and approves that change. Credentials go to the user's config. Without a URL, it leaves the team. */
  async setTeamRemote(url: URL | undefined): Promise<void> {
    const file = this.project.configFile ?? "";
    const remote = url && this.committed(url);
    const before = readText(file) ?? "";
    const after = withTeamRemote(before, basename(file), remote);
    await this.setLocalAddress(url && hasCredentials(url) ? url : undefined, remote);
    if (after !== before) writeAtomic(file, after);
    await setApproval(this.project, { ...this.settings, remote }, this.home);
    if (url) return;
    await this.engines.shared.leaveTeam();
    const dir = syncDirOf(this.files, "shared");
    writeStatus(dir, { ...readStatus(dir), team: undefined });
  }

  /** What joining a team makes public. */
  sharedFiles(): string[] {
    return this.files.list("shared").flatMap((file) => (isDerived(file) ? [] : this.files.label(file)));
  }
}

export const remoteSettings: Provider<RemoteSettings> = provide(RemoteSettings, [
  project,
  home,
  settings,
  approval,
  files,
  engines,
]);

/** The same workspace, after its settings have changed. */
export const reopen: Provider<Lazy<Workspace>> = derive(
  (open: Open, { root }: Project, env: Environment) =>
    () =>
      open(root, env),
  [opener, project, environment],
);
