import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { type LazyPlugin, type Open, openWorkspace } from "@cpr-memory/core/workspace";

export const BUILT_IN_PLUGINS: LazyPlugin[] = [
  { provides: { agents: ["claude-code"] }, load: () => import("@cpr-memory/agent-claude-code") },
  {
    provides: { agents: ["codex"] },
    sessionsIn: (env) => join(env.CODEX_HOME || join(homedir(), ".codex"), "sessions"),
    load: () => import("@cpr-memory/agent-codex"),
  },
  {
    provides: { agents: ["opencode"] },
    sessionsIn: (env) =>
      resolve(env.XDG_DATA_HOME || join(homedir(), ".local", "share"), "opencode", env.OPENCODE_DB || ""),
    load: () => import("@cpr-memory/agent-opencode"),
  },
  {
    provides: { agents: ["gemini"] },
    sessionsIn: (env) => join(env.GEMINI_CLI_HOME || homedir(), ".gemini", "tmp"),
    load: () => import("@cpr-memory/agent-gemini"),
  },
  { provides: { agents: ["cursor"] }, sessionsIn: () => "", load: () => import("@cpr-memory/agent-cursor") },
  { provides: { storage: ["file"] }, load: () => import("@cpr-memory/storage-fs") },
  {
    provides: { storage: ["git+origin", "git+scp", "git+ssh", "git+https", "git+http", "git+file"] },
    load: () => import("@cpr-memory/storage-git"),
  },
  { provides: { storage: ["s3"] }, load: () => import("@cpr-memory/storage-s3") },
  { provides: { storage: ["redis", "rediss"] }, load: () => import("@cpr-memory/storage-redis") },
  { provides: { compressors: ["ccl"] }, load: () => import("@cpr-memory/compress-ccl") },
  { provides: { extractors: ["cues"] }, load: () => import("@cpr-memory/core/cues") },
  { provides: { indexes: ["sqlite"] }, load: () => import("@cpr-memory/search-sqlite") },
  {
    provides: { tokenizers: ["o200k_base", "cl100k_base"] },
    load: () => import("@cpr-memory/core/tiktoken"),
  },
];

export const open: Open = (cwd, env) => openWorkspace(cwd, env, BUILT_IN_PLUGINS);
