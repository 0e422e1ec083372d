import { basename } from "node:path";
import { defaultLoadersSync } from "cosmiconfig";
import { CprError } from "../../base/errors.ts";
import { readText, withoutBom } from "../../base/files/read.ts";
import { MANIFEST } from "../../base/places/config-file.ts";
import type { Environment, Home } from "../../base/places/home.ts";
import { type Configuration, DEFAULTS, type Settings, VARIABLES } from "../../model/settings.ts";
import { projectConfigSchema, userConfigSchema } from "./schema.ts";
import { SettingsError } from "./settings-error.ts";
import { endangersSync, refuseUnknown } from "./unknown.ts";
import { readUserConfig } from "./user-config.ts";
import { type Validated, validate } from "./validate.ts";

type Layer = [source: string, read: Validated];

const MAX_CONFIG_LENGTH = 256 * 1024;

/**
 * Only cosmiconfig's data loader is used. Its explorer would run `.config/config.js` and follow `$import` into
 * scripts, in a folder that nobody has approved yet.
 */
function readProjectConfig(text: string, name: string): Validated {
  if (text.length > MAX_CONFIG_LENGTH) throw new CprError(`${name} is larger than the limit of 256 KB.`);
  let data: unknown;
  try {
    data = name === MANIFEST ? JSON.parse(withoutBom(text)) : defaultLoadersSync.noExt(name, withoutBom(text));
  } catch (error) {
    // The parser's own message quotes the line, which may hold a credential.
    const { reason, mark } = error as { reason?: string; mark?: { line: number } };
    const cause = /^\s*\/[/*]/m.test(text) ? "a comment starts with #, not // or /*" : reason;
    const fault = `not valid JSON or YAML${mark ? ` at line ${mark.line + 1}` : ""}`;
    throw new SettingsError(`${name}: ${fault}: ${cause}`, `${name} is ${fault}`);
  }
  const settings = name === MANIFEST ? (data as { cpr?: unknown } | undefined)?.cpr : data;
  return validate(projectConfigSchema, settings ?? {}, name);
}

export function parseProjectConfig(text: string, name: string): Record<string, unknown> {
  const { values, unknown } = readProjectConfig(text, name);
  refuseUnknown(unknown);
  return values;
}

function userLayer(home: Home): Layer {
  const { values, unknown } = validate(userConfigSchema, readUserConfig(home), home.configFile);
  const { remote: _remote, key: _key, projects: _projects, ...preferences } = values;
  return [home.configFile, { values: preferences, unknown }];
}

function environmentLayers(env: Environment): Layer[] {
  return [...VARIABLES].flatMap(([variable, key]): Layer[] => {
    const text = env[variable];
    if (!text) return [];
    const [group, name] = key.split(".") as [keyof Settings, string];
    const kind = typeof (DEFAULTS[group] as Record<string, unknown>)[name];
    const switches: Record<string, boolean> = { true: true, 1: true, false: false, 0: false };
    const parsed = kind === "boolean" ? switches[text] : kind === "number" ? Number(text) : text;
    const value = parsed === undefined || Number.isNaN(parsed) ? text : parsed;
    return [[`$${variable}`, validate(userConfigSchema, { [group]: { [name]: value } }, `$${variable}`)]];
  });
}

/** Reads and validates every source. A later layer wins: the user's config, `.cprrc`, then the environment. */
export function resolveConfiguration(configFile: string | undefined, home: Home, env: Environment): Configuration {
  const layers = [userLayer(home)];
  if (configFile) {
    const name = basename(configFile);
    layers.push([configFile, readProjectConfig(readText(configFile, name) ?? "", name)]);
  }
  layers.push(...environmentLayers(env));

  const settings: Record<string, unknown> = { ...structuredClone(DEFAULTS) };
  const sources: Record<string, string> = {};
  for (const [source, { values }] of layers) {
    for (const [key, value] of Object.entries(values)) {
      if (key === "$schema" || value == null) continue;
      const isGroup = typeof value === "object" && !Array.isArray(value);
      settings[key] = isGroup ? { ...(settings[key] as object), ...value } : value;
      for (const dotted of isGroup ? Object.keys(value).map((name) => `${key}.${name}`) : [key])
        sources[dotted] = source;
    }
  }
  const unknown = layers.flatMap(([, read]) => read.unknown);
  if (endangersSync(unknown, home)) settings.sync = { ...(settings.sync as object), auto: false };
  return { settings: settings as unknown as Settings, sources, unknown };
}
