import { fileURLToPath, pathToFileURL } from "node:url";
import { liesWithin, publicAddress } from "../../base/places/address.ts";
import { git } from "../../base/places/git.ts";
import { identity } from "../../workspace/config/identity.ts";
import { project } from "../../workspace/context.ts";
import type { Workspace } from "../../workspace/open.ts";
import { remoteOn, routes, withStorage } from "./wiring-remotes.ts";

/** Who last wrote to the private and user spaces there. What cannot be decrypted says nothing. */
function authorsOn(workspace: Workspace, url: URL): Promise<string[]> {
  return withStorage(workspace, { url, source: "" }, async (storage) => {
    const authors = new Set<string>();
    for (const route of routes(workspace).filter(({ space }) => space !== "shared")) {
      const remote = remoteOn(workspace, storage, { ...route, name: publicAddress(url) });
      for (const head of (await remote.list()).heads) {
        const found = await remote.getCommit(head);
        if (found) authors.add(found.commit.author);
      }
    }
    return [...authors];
  });
}

/** Why git could pick up private memory at this address, if it could. */
export function exposedToGit({ use }: Workspace, url: URL): string | undefined {
  const { root } = use(project);
  if (!liesWithin(url, pathToFileURL(root)) || git(root, ["check-ignore", `${fileURLToPath(url)}/user`]))
    return undefined;
  return `${publicAddress(url)} is inside this project, where your private memory could be committed.`;
}

/** Why this address seems to be someone else's own remote, if it does. */
export async function ownedByOthers(workspace: Workspace, url: URL): Promise<string | undefined> {
  const authors = await authorsOn(workspace, url);
  if (authors.length === 0 || authors.includes(workspace.get(identity).author)) return undefined;
  return `${publicAddress(url)} holds the private memory of ${authors.join(" and ")}, which would be merged with yours. A team shares a remote with --team.`;
}
