import { existsSync } from "node:fs";
import { join } from "node:path";
import { cached } from "../base/files/cache.ts";
import { fingerprint } from "../base/files/read.ts";
import type { Project } from "../base/places/project.ts";
import type { Part } from "../features/brief/part.ts";
import { filesNamed } from "../features/brief/stale.ts";

/** Of paths that are not at the root, those that are not short for another and not ignored. Git is asked once for a commit. */
async function goneAmong(missing: string[], project: Project): Promise<string[]> {
  const { root, memoryDir, stateDir, checkout } = project;
  const inputs = checkout && [root, fingerprint(join(checkout.gitDir, "index")), fingerprint(join(root, ".gitignore"))];
  const cache = cached<Record<string, boolean>>(join(stateDir, "cache", "gone.json"), inputs);
  const known = cache.value;
  if (known && missing.every((path) => path in known)) return missing.filter((path) => known[path]);
  const paths = new (await import("../features/lint/project-paths.ts")).ProjectPaths(project);
  const references = missing.map((target) => ({ line: 0, target, kind: "path" as const }));
  // As a file at the root would name them.
  const dead = paths
    .faults(references, join(root, "README.md"), memoryDir)
    .flatMap((fault) => fault.unlessIgnored ?? []);
  const ignored = paths.ignored(dead);
  const gone = dead.filter((path) => !ignored.has(path));
  cache.save(Object.fromEntries(missing.map((path) => [path, gone.includes(path)])));
  return gone;
}

/** Adds a remark to each item that names a file which the project does not have. */
export async function markGoneFiles(parts: Part[], project: Project): Promise<void> {
  const exists = (path: string): boolean => existsSync(join(project.root, path));
  const named = filesNamed(parts).map(({ part, item, paths }) => {
    // A conversation also names the files of libraries and other projects.
    const isOurs = (path: string): boolean => part.describes === "entries" || exists(path.split("/", 1)[0] ?? "");
    return { item, missing: paths.filter((path) => !exists(path) && isOurs(path)) };
  });
  const missing = [...new Set(named.flatMap((each) => each.missing))];
  const gone = missing.length > 0 ? await goneAmong(missing, project) : [];
  for (const { item, missing } of named) {
    const own = missing.filter((path) => gone.includes(path)).slice(0, 3);
    if (own.length > 0) item.remark = `${item.remark ?? ""} (${own.join(", ")} ${own.length > 1 ? "are" : "is"} gone)`;
  }
}
