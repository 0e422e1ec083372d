import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { MAX_FILE_BYTES, withoutBom } from "../files/read.ts";

/** Holds the settings under the key `cpr`. */
export const MANIFEST = "package.json";

/** cosmiconfig's places, less its scripts. */
export const CONFIG_PLACES: readonly string[] = [".cprrc", join(".config", "cprrc")].flatMap((stem) =>
  ["", ".json", ".yaml", ".yml"].map((ending) => stem + ending),
);

const YAML_ID =
  /^(?:[^#\n]*[{,])?[ \t]*["']?project["']?[ \t]*:\s*(?:"([^"]*)"|'([^']*)'|(.+?)(?=[ \t]+#|[ \t]*(?:[,}]|$)))/m;

/** Whoever loads the settings reports what is wrong with the file. */
function textOf(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? withoutBom(readFileSync(path, "utf8")) : "";
  } catch {
    return "";
  }
}

function asJson(path: string, text: string): { project?: unknown } | undefined {
  try {
    const data = JSON.parse(text);
    const settings = basename(path) === MANIFEST ? data.cpr : data;
    return settings && typeof settings === "object" ? settings : undefined;
  } catch {
    return undefined;
  }
}

/** The file that holds the settings of a project whose root is `folder`. */
export function configIn(folder: string): string | undefined {
  const own = CONFIG_PLACES.map((name) => join(folder, name)).find((path) => existsSync(path));
  if (own) return own;
  const manifest = join(folder, MANIFEST);
  const text = textOf(manifest);
  return text.includes('"cpr"') && asJson(manifest, text) ? manifest : undefined;
}

/** The project's id at a glance, since a hook cannot afford the parser. It tells folders apart, and approves nothing. */
export function idIn(configFile: string | undefined): string | undefined {
  if (!configFile) return undefined;
  const text = textOf(configFile);
  const id = asJson(configFile, text)?.project ?? YAML_ID.exec(text)?.slice(1).find(Boolean);
  return id === undefined ? undefined : String(id);
}
