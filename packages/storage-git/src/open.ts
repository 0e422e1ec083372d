import { setMaxListeners } from "node:events";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import type { StorageAdapter, StorageOptions } from "@cpr-memory/core";
import { approvedProjects, CprError, closeToOthers, findHome, gitCaches, publicAddress } from "@cpr-memory/core/kit";
import { parseAddress } from "./address.ts";
import { Cache } from "./cache.ts";
import { gitEnvironment } from "./environment.ts";
import { explain } from "./errors.ts";
import { Git } from "./git.ts";
import { GitStorage } from "./git-storage.ts";
import { Host } from "./host.ts";
import { identityOf, type Location, locate } from "./location.ts";
import { Mirror } from "./mirror.ts";
import { type Endpoint, endpointAt, originOf } from "./origin.ts";
import { type Projects, Readers } from "./readers.ts";

async function requireOrigin(git: Git, root: string | undefined): Promise<Endpoint> {
  const origin = root && (await originOf(git, root));
  if (origin) return origin;
  throw new CprError(
    "Remote git: this clone has no origin. Add one with `git remote add origin URL`, or name the team's repository with `cpr remote set URL --team --local`.",
  );
}

/** Git leaves objects to the umask. The rest of a repository shows nothing of the memory. */
function closeObjects({ transport, path }: Location): void {
  if (transport !== "file") return;
  const folders = [`${path}/.git`, path, `${path}.git`].map((each) => join(each, "objects"));
  for (const folder of folders.filter(existsSync).slice(0, 1)) closeToOthers(folder);
}

export async function openGit(url: URL, options: StorageOptions): Promise<StorageAdapter> {
  const { env, root, patience, snapshot = false } = options;
  const { location: named, ref } = parseAddress(url);
  const home = findHome(env);
  const caches = gitCaches(home);
  mkdirSync(caches, { recursive: true, mode: 0o700 });
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  // Naming a folder that is no repository keeps git from finding one around the cpr home.
  const git = new Git(caches, { ...gitEnvironment(env), GIT_DIR: caches }, closing.signal);

  const endpoint = named ? endpointAt(locate(named, caches)) : await requireOrigin(git, root);
  const { location } = endpoint;
  const name = named ? publicAddress(url) : `${publicAddress(url)} (${location.shown})`;
  const cache = new Cache(git, `${identityOf(location)} ${ref}`, closing.signal);
  // Not sooner: a project's own repository is refused first, and must stay open to its team.
  const beforePush = options.private ? () => closeObjects(location) : undefined;
  const host = new Host(cache.git, name, endpoint, ref, patience, beforePush);

  const approved = Object.keys(approvedProjects(home)).filter(existsSync);
  const projects: Projects = {
    roots: [...new Set([...(root ? [root] : []), ...approved])],
    async origin() {
      // A clone's own settings can name commands.
      const origin = root && approved.includes(root) && (await originOf(git, root));
      return origin ? new Host(git, name, origin, ref, patience) : undefined;
    },
  };
  return new GitStorage(
    {
      name,
      explain: (error) => explain(error, location, ref),
      mirror: new Mirror(cache, host, ref, snapshot, closing.signal),
      readers: new Readers(cache, host, projects),
    },
    closing,
  );
}
