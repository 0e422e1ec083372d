import { createHash, randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { readState } from "../../base/files/read.ts";
import { writeCache } from "../../base/files/write.ts";
import { git } from "../../base/places/git.ts";
import type { Home } from "../../base/places/home.ts";
import type { Project } from "../../base/places/project.ts";
import { slugOf } from "../../model/spaces.ts";

/** One spelling for a repository's HTTPS, SSH and scp-style addresses, without user, password or port. */
export function normaliseOrigin(url: string, root: string): string {
  const [, host, path] =
    /^(?!file:)[a-z][a-z\d+.-]*:\/\/(?:[^/]*@)?(\[[^\]]*\]|[^/:]+)(?::\d*)?\/([^?#]*)/i.exec(url) ??
    /^(?!file:)(?:[^/@]*@)?([^/\\:]{2,}):(.*)/.exec(url) ??
    [];
  const address = host
    ? `${host}/${path}`.toLowerCase()
    : resolve(root, url.startsWith("file:///") ? fileURLToPath(url) : url);
  return address
    .split(/[\\/]/)
    .filter(Boolean)
    .join("/")
    .replace(/\/?\.git$/, "");
}

/** A readable name and a hash, so that the committed id gives away neither a private host nor a path. */
function idFrom(name: string, source: string): string {
  return `${slugOf(name, 40) || "project"}-${createHash("sha256").update(source).digest("hex").slice(0, 12)}`;
}

const idsFile = (home: Home): string => join(home.stateDir, "project-ids.json");

/** Differs for a new repository at the same path. */
function repositoryKey({ checkout }: Project): string | undefined {
  const stats = checkout && statSync(checkout.commonDir);
  return stats && `${checkout.commonDir}:${stats.ino}:${stats.birthtimeMs}`;
}

/** The id for a project that has none: from its origin, so that clones agree, else at random. */
export function newProjectId(project: Project, home: Home): string {
  const earlier = earlierIds(home)[repositoryKey(project) ?? ""];
  if (earlier) return earlier;
  const url = project.checkout && git(project.root, ["config", "remote.origin.url"])?.trim();
  if (!url) return idFrom(basename(project.mainRoot), randomUUID());
  const origin = normaliseOrigin(url, project.mainRoot);
  return idFrom(basename(origin), origin);
}

/** `git clean` removes a `.cprrc` that was never committed, and a new random id would not find the memory again. */
export function rememberProjectId(project: Project, id: string, home: Home): void {
  const key = repositoryKey(project);
  if (key) writeCache(idsFile(home), { ...earlierIds(home), [key]: id });
}

function earlierIds(home: Home): Record<string, string> {
  return readState(idsFile(home), "It holds the ids that projects were given here. Delete it to go on.") ?? {};
}
