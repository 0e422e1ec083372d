import { readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, parse } from "node:path";
import type { Environment, ImportSources } from "@cpr-memory/core";
import { isExpected, readCache, text } from "@cpr-memory/core/kit";
import { configDir, projectSlug } from "./paths.ts";
import { headOf } from "./transcript/head.ts";
import { sessionIdOf } from "./transcript/layout.ts";

function movedTo(env: Environment): string | undefined {
  const settings = readCache<{ autoMemoryDirectory?: unknown }>(join(configDir(env), "settings.json"));
  return text(settings?.autoMemoryDirectory).replace(/^~(?=$|[\\/])/, () => homedir()) || undefined;
}

/** Where the client keeps its own notes on the repository whose main worktree is at `root`. */
export function autoMemoryDir(env: Environment, root: string): string {
  return movedTo(env) ?? join(configDir(env), "projects", projectSlug(root), "memory");
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    if (!isExpected(error)) throw error;
    return [];
  }
}

/** The folders under `parent` that have this slug. */
function foldersNamed(slug: string, parent: string): string[] {
  return namesIn(parent).flatMap((name) => {
    const path = join(parent, name);
    const own = projectSlug(path);
    if (own === slug) return statSync(path, { throwIfNoEntry: false })?.isDirectory() ? path : [];
    return slug.startsWith(`${own}-`) ? foldersNamed(slug, path) : [];
  });
}

/**
 * What else may have written to that folder, if anything. A slug keeps only ASCII letters and digits, so several projects
 * can have one. The sessions in it say which. Once the client has deleted those, any folder with the slug may have.
 */
export function autoMemorySharedWith(env: Environment, root: string): string | undefined {
  if (movedTo(env)) return "your other projects";
  const slug = projectSlug(root);
  const folder = join(configDir(env), "projects", slug);
  const started = namesIn(folder)
    .filter(sessionIdOf)
    .map((name) => text(headOf(join(folder, name)).first?.cwd))
    .filter((cwd) => projectSlug(cwd) === slug);
  const writers = started.length > 0 ? started : foldersNamed(slug, parse(root).root);
  return writers.find((writer) => writer.normalize() !== root.normalize());
}

export function importSources(env: Environment, root: string): ImportSources {
  const sharedWith = (): string | undefined => autoMemorySharedWith(env, root);
  return {
    sources: [{ name: "Claude Code's auto memory", path: autoMemoryDir(env, root), sharedWith }],
    personal: [configDir(env)],
  };
}
