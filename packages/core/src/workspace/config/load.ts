import { existsSync } from "node:fs";
import { join } from "node:path";
import { fingerprint, readCache } from "../../base/files/read.ts";
import { writeCache } from "../../base/files/write.ts";
import type { Environment, Home } from "../../base/places/home.ts";
import type { Project } from "../../base/places/project.ts";
import { VERSION } from "../../base/version.ts";
import { type Configuration, DEFAULTS, VARIABLES } from "../../model/settings.ts";
import { approvalOf } from "./approval.ts";

interface Cached {
  inputs: string;
  configuration: Configuration;
}

/** The validated settings. They are cached in `.state/`, so that a hook loads neither the parser nor the validator. */
export async function loadConfiguration(project: Project, home: Home, env: Environment): Promise<Configuration> {
  const cacheFile = join(project.stateDir, "settings.json");
  const inputs = JSON.stringify([
    VERSION,
    DEFAULTS,
    project.configFile && [project.configFile, fingerprint(project.configFile)],
    [home.configFile, fingerprint(home.configFile)],
    [...VARIABLES.keys()].map((variable) => env[variable]),
  ]);
  const cached = readCache<Cached>(cacheFile);
  if (cached?.inputs === inputs && Array.isArray(cached.configuration?.unknown)) return cached.configuration;

  const { resolveConfiguration } = await import("./resolve.ts");
  const configuration = resolveConfiguration(project.configFile, home, env);
  if (existsSync(project.stateDir) && approvalOf(project, configuration.settings, home, env).approved) {
    writeCache(cacheFile, { inputs, configuration });
  }
  return configuration;
}
