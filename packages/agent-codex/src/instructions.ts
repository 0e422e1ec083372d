import { realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { AgentInstructions, Environment, InstructionFile, Instructions, SessionPlace } from "@cpr-memory/core";
import { isExpected, isInside, messageOf, pathFrom, readMarkdown, realPath, text } from "@cpr-memory/core/kit";
import { readConfig } from "./config.ts";
import { codexHome } from "./paths.ts";

const OVERRIDE = "AGENTS.override.md";
const NAMES = [OVERRIDE, "AGENTS.md"];
/** For all of a project's files together. */
const MAX_BYTES = 32 * 1024;

/** From the top of the repository down to where the session starts. */
function foldersOf({ start, checkout }: SessionPlace): string[] {
  const top = !checkout || checkout.root === start || dirname(start) === start;
  return top ? [start] : [...foldersOf({ start: dirname(start), checkout }), start];
}

/** The client loads one file from each folder, the first of its names that is there. It expands no imports. */
function list(home: string, root: string, place: SessionPlace | undefined): Instructions {
  const found: Instructions = { files: [], problems: [], outside: [] };
  const attempt = <T>(read: () => T): T | undefined => {
    try {
      return read();
    } catch (error) {
      if (!isExpected(error)) throw error;
      found.problems.push(messageOf(error));
      return undefined;
    }
  };
  const filesIn = (folder: string, names: string[]): InstructionFile[] =>
    names.flatMap((name) => {
      const absolute = join(folder, name);
      const scope = folder === home ? "user" : name === OVERRIDE ? "local" : "project";
      const path = scope === "user" ? absolute : pathFrom(root, absolute);
      if (!attempt(() => statSync(absolute, { throwIfNoEntry: false })?.isFile())) return [];
      // A clone's link may name any file.
      if (scope !== "user" && !isInside(realPath(place?.checkout?.root ?? root), realpathSync.native(absolute))) {
        found.outside.push(path);
        return [];
      }
      const source = attempt(() => readMarkdown(absolute, path));
      return source === undefined ? [] : { path, absolute, text: source, loaded: source, scope, atStart: false };
    });

  const folders = place ? foldersOf(place) : [root];
  const layers = place ? [home, ...folders.map((folder) => join(folder, ".codex"))] : [];
  const settings = Object.assign({}, ...layers.map((folder) => attempt(() => readConfig(join(folder, "config.toml")))));
  const fallbacks = [settings.project_doc_fallback_filenames].flat().flatMap((name) => basename(text(name)) || []);
  const limit = Number(settings.project_doc_max_bytes ?? MAX_BYTES);

  const personal = place && filesIn(home, NAMES).find((file) => file.text.trim());
  if (personal) found.files.push({ ...personal, atStart: true });
  let room = limit;
  for (const folder of folders) {
    const [first, ...hidden] = filesIn(folder, [...new Set([...NAMES, ...fallbacks])]);
    if (!first) continue;
    const bytes = Buffer.from(first.text);
    if (place && bytes.length > room) {
      found.problems.push(
        `Codex loads ${limit} bytes of a project's instructions, and cuts ${first.path} short. Split it.`,
      );
    }
    found.files.push({ ...first, loaded: bytes.toString("utf8", 0, room), atStart: true }, ...hidden);
    room = Math.max(0, room - bytes.length);
  }
  return found;
}

export function agentInstructions(env: Environment): AgentInstructions {
  const home = codexHome(env);
  return {
    names: ["AGENTS.md"],
    folders: [],
    list: (root, place) => list(home, root, place),
    // The client keeps worktrees below its own folder, and their files are the project's.
    isPersonal: (file) => basename(file) === OVERRIDE || dirname(file) === realPath(home),
  };
}
