import { homedir } from "node:os";
import { dirname, join, sep } from "node:path";
import type { Environment, SessionPlace } from "@cpr-memory/core";
import { isInside, matcher, readCache } from "@cpr-memory/core/kit";
import { autoMemoryDir } from "./auto-memory.ts";
import { configDir } from "./paths.ts";

const MANAGED_DIRS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
};

export interface Session extends SessionPlace {
  env: Environment;
}

/** Where the client looks for instructions, and what its settings say about them. */
export interface Loading {
  /** The organisation's folder and the user's, each with a CLAUDE.md and `rules`. */
  personal: { file: string; rules: string }[];
  /** Outermost first. Where `localOnly`, only CLAUDE.local.md is read. */
  folders: { folder: string; localOnly: boolean }[];
  autoMemory?: string;
  isExcluded(path: string): boolean;
  /** Whether an import, or a rule that is a link, may lead to this real path. */
  mayReach(path: string): boolean;
}

interface ClientSettings {
  claudeMdExcludes?: unknown;
  autoMemoryEnabled?: unknown;
}

interface ClientState {
  projects?: Record<string, { hasClaudeMdExternalIncludesApproved?: boolean }>;
}

function downTo(folder: string): string[] {
  return dirname(folder) === folder ? [] : [...downTo(dirname(folder)), folder];
}

export function loadingOf({ env, start, checkout }: Session): Loading {
  const { root, mainRoot } = checkout ?? { root: start, mainRoot: start };
  const managed = MANAGED_DIRS[process.platform] ?? "/etc/claude-code";
  const slashed = (path: string): string => path.replaceAll(sep, "/");
  // Weakest first. From a subfolder, the client reads the root's local settings and not its shared ones.
  const settings = [
    join(configDir(env), "settings.json"),
    join(start, ".claude/settings.json"),
    join(start, ".claude/settings.local.json"),
    join(mainRoot, ".claude/settings.local.json"),
    join(managed, "managed-settings.json"),
  ].flatMap((path) => readCache<ClientSettings>(path) ?? []);
  const excludes = settings
    .flatMap(({ claudeMdExcludes }) => (Array.isArray(claudeMdExcludes) ? claudeMdExcludes : []))
    .flatMap((pattern) => (pattern && typeof pattern === "string" ? matcher(pattern) : []));
  const remembers =
    !/^(?:1|true|yes|on)$/i.test(env.CLAUDE_CODE_DISABLE_AUTO_MEMORY ?? "") &&
    settings.findLast((each) => each.autoMemoryEnabled !== undefined)?.autoMemoryEnabled !== false;
  const state = readCache<ClientState>(join(env.CLAUDE_CONFIG_DIR || homedir(), ".claude.json"));
  const allowed = state?.projects?.[slashed(mainRoot)]?.hasClaudeMdExternalIncludesApproved === true;

  return {
    personal: [
      { file: join(managed, "CLAUDE.md"), rules: join(managed, ".claude/rules") },
      { file: join(configDir(env), "CLAUDE.md"), rules: join(configDir(env), "rules") },
    ],
    // A worktree that lies inside the main one has its own copy of what is committed.
    folders: downTo(start).map((folder) => ({
      folder,
      localOnly: isInside(mainRoot, folder) && !isInside(root, folder),
    })),
    autoMemory: remembers ? join(autoMemoryDir(env, mainRoot), "MEMORY.md") : undefined,
    isExcluded: (path) => excludes.some((matches) => matches(slashed(path))),
    mayReach: (path) => allowed || isInside(start, path),
  };
}
