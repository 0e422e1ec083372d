import { existsSync } from "node:fs";
import { join } from "node:path";
import { cached } from "../../base/files/cache.ts";
import { fingerprint } from "../../base/files/read.ts";
import type { Environment, Home } from "../../base/places/home.ts";
import type { Project } from "../../base/places/project.ts";
import { type Configuration, DEFAULTS, VARIABLES } from "../../model/settings.ts";
import { approvalOf } from "./approval.ts";

/** The validated settings. They are cached in `.state/`, so that a hook loads neither the parser nor the validator. */
export async function loadConfiguration(project: Project, home: Home, env: Environment): Promise<Configuration> {
  const cache = cached<Configuration>(join(project.stateDir, "settings.json"), [
    DEFAULTS,
    project.configFile && [project.configFile, fingerprint(project.configFile)],
    [home.configFile, fingerprint(home.configFile)],
    [...VARIABLES.keys()].map((variable) => env[variable]),
  ]);
  if (cache.value) return cache.value;

  const { resolveConfiguration } = await import("./resolve.ts");
  const configuration = resolveConfiguration(project.configFile, home, env);
  if (existsSync(project.stateDir) && approvalOf(project, configuration.settings, home, env).approved) {
    cache.save(configuration);
  }
  return configuration;
}
