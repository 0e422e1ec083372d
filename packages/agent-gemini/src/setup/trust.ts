import { dirname, join } from "node:path";
import type { Environment } from "@cpr-memory/core";
import { isInside, readJson, realPath } from "@cpr-memory/core/kit";
import { configDir } from "../paths.ts";

/** Whether the client runs hooks and servers in `folder`. The longest rule that covers it decides. */
export function isTrusted(folder: string, env: Environment): boolean {
  if (env.GEMINI_RESTRICTED_MODE === "true" || env.GEMINI_CLI_TRUST_WORKSPACE === "false") return false;
  const asks = readJson(join(configDir(env), "settings.json")).get(["security", "folderTrust", "enabled"]) !== false;
  if (!asks || env.GEMINI_CLI_TRUST_WORKSPACE === "true") return true;
  const rules = readJson(env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(configDir(env), "trustedFolders.json")).get([]);
  // The client writes its rules in lower case where file names ignore case.
  const comparable = (path: string): string =>
    process.platform === "linux" ? realPath(path) : realPath(path).toLowerCase();
  const [, level] =
    Object.entries(rules ?? {})
      .filter(([path, level]) =>
        isInside(comparable(level === "TRUST_PARENT" ? dirname(path) : path), comparable(folder)),
      )
      .sort(([a], [b]) => b.length - a.length)[0] ?? [];
  return level === "TRUST_FOLDER" || level === "TRUST_PARENT";
}
