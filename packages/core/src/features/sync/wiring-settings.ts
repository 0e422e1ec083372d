import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import { CprError } from "../../base/errors.ts";
import { readText } from "../../base/files/read.ts";
import { writeAtomic } from "../../base/files/write.ts";
import { hasCredentials, isSamePlace, liesWithin, parseAddress, publicAddress } from "../../base/places/address.ts";
import { isDerived } from "../../model/spaces.ts";
import type { StorageAdapter } from "../../ports/storage/storage.ts";
import { requireApproval, setApproval } from "../../workspace/config/approval.ts";
import { withTeamRemote } from "../../workspace/config/project-file.ts";
import { readUserConfig, updateUserConfig } from "../../workspace/config/user-config.ts";
import { approval, environment, home, project, settings } from "../../workspace/context.ts";
import { files } from "../../workspace/memory/files.ts";
import { opener, type Workspace } from "../../workspace/open.ts";
import { updateKnownRemotes } from "./known-remotes.ts";
import { ownAddress, teamAddress, teamOverride } from "./routes.ts";
import { settle } from "./settle.ts";
import { readStatus, writeStatus } from "./status.ts";
import { engines } from "./wiring.ts";
import { withStorage } from "./wiring-remotes.ts";
import { routeInput, syncDirOf } from "./wiring-state.ts";

/** The same workspace, after its settings have changed. */
export function reopened({ use }: Workspace): Promise<Workspace> {
  return use(opener)(use(project).root, use(environment));
}

/** The project's id. A changed remote need not be approved yet, since these commands are about to replace it. */
export function teamProject({ use }: Workspace): string {
  const state = use(approval);
  if (!state.approved && state.changed.join() !== "remote") requireApproval(state);
  const id = use(settings).project;
  if (!id) throw new CprError('.cprrc has no "project". Give it an id that all clones share.');
  return id;
}

/** Throws if memory must not go to this address. */
export function checkPlace(workspace: Workspace, url: URL, isTeam: boolean): void {
  const { use } = workspace;
  if ([use(project).memoryDir, use(home).userDir].some((folder) => liesWithin(url, pathToFileURL(folder)))) {
    throw new CprError(`${publicAddress(url)} is inside the memory itself. Choose a folder outside it.`);
  }
  const own = isTeam ? ownAddress(routeInput(workspace)).url : url;
  const team = isTeam ? url : teamAddress(routeInput(workspace))?.url;
  if (team && liesWithin(own, team)) {
    throw new CprError(
      `Your own remote and the team's would both be in ${publicAddress(team)}, and private memory never goes to the team's. Give each its own folder, bucket or prefix.`,
    );
  }
}

/** The address with the server that this environment chooses for it written in, so that it stays there. */
export function located(workspace: Workspace, url: URL): Promise<URL> {
  return withStorage(workspace, { url, source: "" }, async (storage) => (await storage.locate?.()) ?? url);
}

/** Throws unless the store answers. An address that names no server is from then on known to mean the default one. */
export function reach(workspace: Workspace, url: URL, create: boolean): Promise<void> {
  const probe = async (storage: StorageAdapter): Promise<void> => {
    for await (const _key of storage.list("user/heads/")) break;
    if (await storage.locate?.()) await settle(workspace.get(home), url);
  };
  return withStorage(workspace, { url, source: "" }, probe, create);
}

/** As the user's config keeps it. */
export function fullAddress(url: URL): string {
  return url.protocol === "file:" ? publicAddress(url) : url.href;
}

/** Sets the user's own remote, and remembers the one that is left, which a later purge has to clear. */
export async function setOwnRemote(workspace: Workspace, url: URL | undefined): Promise<void> {
  const { use } = workspace;
  const { remote } = readUserConfig(use(home));
  const old = remote ? [parseAddress(remote, use(project).mainRoot, `The remote in ${use(home).configFile}`).href] : [];
  await updateKnownRemotes(use(home), "former", (all) =>
    [...all, ...old].filter((each) => !url || !isSamePlace(url, new URL(each))),
  );
  await updateUserConfig(use(home), (config) => ({ ...config, remote: url && fullAddress(url) }));
}

/** Sets the team's address or key for this machine. */
export function setTeamOverride(workspace: Workspace, change: { remote?: string; key?: string }): Promise<void> {
  const id = teamProject(workspace);
  return updateUserConfig(workspace.get(home), (config) => {
    const own = { ...teamOverride(config, id), ...change };
    const others = Object.entries(config.projects ?? {}).filter(([name]) => name !== id);
    const projects = own.remote || own.key ? [...others, [id, own]] : others;
    return { ...config, projects: projects.length > 0 ? Object.fromEntries(projects) : undefined };
  });
}

/** Writes `.cprrc`, and approves that change. Credentials go to the user's config. Without a URL, it leaves the team. */
export async function setTeamRemote(workspace: Workspace, url: URL | undefined): Promise<void> {
  const { use } = workspace;
  const file = use(project).configFile ?? "";
  const remote = url && publicAddress(url);
  const before = readText(file) ?? "";
  const after = withTeamRemote(before, basename(file), remote);
  await setTeamOverride(workspace, { remote: url && hasCredentials(url) ? url.href : undefined });
  if (after !== before) writeAtomic(file, after);
  await setApproval(use(project), { ...use(settings), remote }, use(home));
  if (url) return;
  await use(engines).shared.leaveTeam();
  const dir = syncDirOf(workspace, "shared");
  writeStatus(dir, { ...readStatus(dir), team: undefined });
}

/** What joining a team makes public. */
export function sharedFiles({ use }: Workspace): string[] {
  return use(files)
    .list("shared")
    .flatMap((file) => (isDerived(file) ? [] : use(files).label(file)));
}
