import { existsSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import type { AgentInstructions, Environment, InstructionFile, Instructions, SessionPlace } from "@cpr-memory/core";
import {
  filesMatching,
  isExpected,
  isInside,
  messageOf,
  pathFrom,
  readJson,
  readMarkdown,
  realPath,
} from "@cpr-memory/core/kit";
import { configDir, foldersDownTo, homeOf, isOn } from "./paths.ts";

const SETTINGS = ["opencode.json", "opencode.jsonc"];

interface Candidate extends Pick<InstructionFile, "absolute" | "scope" | "atStart"> {
  /** Whether it must lie in the repository: a clone's settings and links may name any file. */
  guarded: boolean;
}

const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

/** The files that `instructions` names in these settings. An address is fetched by the client alone. */
function configured(settings: string[], folders: string[], env: Environment, problems: string[]): string[] {
  const patterns = settings.filter(isFile).flatMap((path) => {
    try {
      return readJson(path).list(["instructions"]);
    } catch (error) {
      if (!isExpected(error)) throw error;
      problems.push(messageOf(error));
      return [];
    }
  });
  return patterns.flatMap((given) => {
    if (typeof given !== "string" || /^https?:\/\//.test(given)) return [];
    const pattern = given.startsWith("~/") ? join(homeOf(env), given.slice(2)) : given;
    const [bases, rest] = isAbsolute(pattern) ? [[dirname(pattern)], basename(pattern)] : [folders, pattern];
    return bases.flatMap((base) => filesMatching(base, rest).map((path) => resolve(base, path)));
  });
}

function candidates(root: string, place: SessionPlace | undefined, env: Environment, problems: string[]): Candidate[] {
  const readsClaude = ![env.OPENCODE_DISABLE_CLAUDE_CODE, env.OPENCODE_DISABLE_CLAUDE_CODE_PROMPT].some(isOn);
  const folders = place ? foldersDownTo(place.start, place.checkout?.root) : [root];
  const named = (name: string): string[] => folders.map((folder) => join(folder, name)).filter(isFile);
  // The first name that any of the folders has turns the others off.
  const found =
    ["AGENTS.md", ...(readsClaude ? ["CLAUDE.md"] : []), "CONTEXT.md"].map(named).find((paths) => paths[0]) ?? [];
  const settings = SETTINGS.flatMap((name) => [...named(name), ...named(join(".opencode", name))]);
  const project = [
    ...found.map((absolute) => ({ absolute, guarded: !place })),
    ...configured(settings, folders, env, problems).map((absolute) => ({ absolute, guarded: true })),
  ].map((file): Candidate => ({ ...file, scope: "project", atStart: true }));
  if (!place) return project;

  const own = [join(configDir(env), "AGENTS.md"), ...(readsClaude ? [join(homeOf(env), ".claude", "CLAUDE.md")] : [])];
  const ownSettings = SETTINGS.map((name) => join(configDir(env), name));
  const user = [...own.filter(isFile).slice(0, 1), ...configured(ownSettings, folders, env, problems)].map(
    (absolute): Candidate => ({
      absolute,
      scope: isInside(root, absolute) ? "project" : "user",
      atStart: true,
      guarded: false,
    }),
  );
  return [...user, ...project];
}

/** The client loads each file whole: it follows no `@` import and keeps comments. */
function list(root: string, place: SessionPlace | undefined, env: Environment): Instructions {
  const files = new Map<string, InstructionFile>();
  const problems: string[] = [];
  const outside = new Set<string>();
  const boundary = realPath(place?.checkout?.root ?? root);
  for (const { guarded, ...file } of candidates(root, place, env, problems)) {
    const real = realPath(file.absolute);
    const path = file.scope === "user" ? file.absolute : pathFrom(root, file.absolute);
    try {
      if (guarded && !isInside(boundary, real)) outside.add(path);
      else if (!files.has(real)) {
        const text = readMarkdown(real, path) ?? "";
        files.set(real, { ...file, path, text, loaded: text });
      }
    } catch (error) {
      if (!isExpected(error)) throw error;
      problems.push(messageOf(error));
    }
  }
  return { files: [...files.values()], problems, outside: [...outside] };
}

export function agentInstructions(env: Environment): AgentInstructions {
  return {
    names: ["AGENTS.md", "CLAUDE.md"],
    folders: [],
    list: (root, place) => list(root, place, env),
    isPersonal: (file) => isInside(realPath(configDir(env)), file),
  };
}
