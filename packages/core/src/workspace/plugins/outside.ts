import Module, { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { codeOf, messageOf } from "../../base/errors.ts";
import type { Plugin } from "../../ports/plugin.ts";
import { guarded } from "./guard.ts";
import { checkPlugin } from "./shape.ts";

/** Leaves a hook time to answer without the plugin. */
const LOAD_MS = 5000;

type Loaded = { default?: { default?: unknown } };

/**
 * `import()` as a file in `folder` would call it. The bundler would turn a literal one into `require()`, which cannot
 * load every ES module, and Node has no stable way to resolve an import from another folder.
 */
function importFrom(folder: string, specifier: string): Promise<Loaded> {
  const file = join(folder, ".cprrc");
  const importer = new Module(file) as Module & { _compile(code: string, file: string): void };
  importer._compile("module.exports = (specifier) => import(specifier)", file);
  return importer.exports(specifier);
}

/** Looks in the project first, then beside cpr itself, where a global install puts its neighbours. */
function find(specifier: string, root: string): Promise<Loaded> {
  for (const folder of specifier.startsWith(".") ? [root] : [root, import.meta.dirname]) {
    try {
      return importFrom(folder, pathToFileURL(createRequire(join(folder, ".cprrc")).resolve(specifier)).href);
    } catch (error) {
      // The package is there, and offers itself to `import` alone.
      if (codeOf(error) === "ERR_PACKAGE_PATH_NOT_EXPORTED") return importFrom(folder, specifier);
      if (codeOf(error) !== "MODULE_NOT_FOUND") throw error;
    }
  }
  throw new Error(specifier.startsWith(".") ? "there is no such file" : "it is not installed");
}

async function load(specifier: string, root: string): Promise<Plugin> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(`it took over ${LOAD_MS / 1000} s to load`)), LOAD_MS);
  });
  try {
    const { default: exported } = await Promise.race([find(specifier, root), late]);
    // A default export that was compiled to CommonJS lies one level down.
    return guarded(checkPlugin(exported?.default ?? exported), specifier);
  } finally {
    clearTimeout(timer);
  }
}

/** Loads the plugins that `.cprrc` names. One that fails becomes a message, and the others still load. */
export async function loadOutsidePlugins(
  specifiers: string[],
  root: string,
): Promise<{ plugins: Plugin[]; problems: string[] }> {
  const plugins: Plugin[] = [];
  const problems: string[] = [];
  const named = [...new Set(specifiers)];
  const outcomes = await Promise.allSettled(named.map((specifier) => load(specifier, root)));
  for (const [index, outcome] of outcomes.entries()) {
    if (outcome.status === "fulfilled") plugins.push(outcome.value);
    else {
      const cause = messageOf(outcome.reason).replace(/\.?(?:\n.*)?$/s, "");
      problems.push(`Plugin "${named[index]}" was not loaded: ${cause}. Mend it, or remove it from .cprrc.`);
    }
  }
  return { plugins, problems };
}
