import { existsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Environment } from "@cpr-memory/core";
import {
  type AgentInstructions,
  type InstructionFile,
  type Instructions,
  isExpected,
  isInside,
  messageOf,
  pathFrom,
  readJson,
  readMarkdown,
  realPath,
  type SessionPlace,
} from "@cpr-memory/core/kit";
import { configDir, settingsFiles } from "./paths.ts";
import { projectDirs } from "./transcript/layout.ts";

const NAME = "GEMINI.md";
const MAX_HOPS = 5;
/** Code, which is passed over, or an import. The client reads no more of Markdown than this. */
const CODE_OR_IMPORT = /(`+)[\s\S]*?\1|(?<!\S)@([./A-Za-z]\S*)/g;

type Origin = Pick<InstructionFile, "scope" | "importedBy">;

const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

function importsIn(text: string): { target: string; offset: number }[] {
  return [...text.matchAll(CODE_OR_IMPORT)].flatMap(({ 2: target, index }) =>
    target ? { target, offset: index } : [],
  );
}

/** `context.fileName` adds to the usual name. `paths` has the settings file that wins first. */
function fileNames(paths: string[], problems: string[] = []): string[] {
  const values = paths.map((path) => {
    try {
      return readJson(path).get(["context", "fileName"]);
    } catch (error) {
      if (!isExpected(error)) throw error;
      problems.push(messageOf(error));
      return undefined;
    }
  });
  const named = [values.find(Boolean)].flat().filter((name) => typeof name === "string");
  // A clone's settings may name any file, and `cpr preserve` writes to these.
  return [...new Set([...named.filter((name) => /^[\w.-]+\.md$/i.test(name)), NAME])];
}

function downTo(top: string, folder: string): string[] {
  return folder === top || !isInside(top, folder) ? [folder] : [...downTo(top, dirname(folder)), folder];
}

function list(root: string, place: SessionPlace | undefined, env: Environment): Instructions {
  const found = new Map<string, InstructionFile>();
  const problems: string[] = [];
  const outside: string[] = [];

  /** Nothing beyond `boundary` is read. */
  const add = (absolute: string, boundary: string, origin: Origin, hops = 0): void => {
    if (!isFile(absolute) || found.has(realPath(absolute))) return;
    const path = origin.scope === "user" ? absolute : pathFrom(root, absolute);
    if ((hops > 0 || origin.scope !== "user") && !isInside(realPath(boundary), realPath(absolute))) {
      outside.push(path);
      return;
    }
    try {
      const text = readMarkdown(absolute, path) ?? "";
      found.set(realPath(absolute), { path, absolute, text, loaded: text, atStart: true, ...origin });
      for (const { target } of hops < MAX_HOPS ? importsIn(text) : []) {
        add(resolve(dirname(absolute), target), boundary, { ...origin, importedBy: path }, hops + 1);
      }
    } catch (error) {
      if (!isExpected(error)) throw error;
      problems.push(messageOf(error));
    }
  };

  const start = place?.start ?? root;
  const names = fileNames(settingsFiles(start, env).slice(0, place ? 2 : 1), problems);
  if (place) {
    for (const name of names) add(join(configDir(env), name), configDir(env), { scope: "user" });
    const own = projectDirs(env).get(start);
    if (own) add(join(own, "memory", "MEMORY.md"), join(own, "memory"), { scope: "user" });
  }
  const top = place?.checkout?.root ?? start;
  for (const folder of downTo(top, start)) {
    for (const name of names) add(join(folder, name), top, { scope: "project" });
  }
  return { files: [...found.values()], problems, outside };
}

export function agentInstructions(env: Environment): AgentInstructions {
  return {
    names: fileNames(settingsFiles(process.cwd(), env)),
    folders: [],
    list: (root, place) => list(root, place, env),
    importLines(file, { lines }) {
      const text = lines.map((line) => line.text).join("\n");
      // A file that only some people have counts, and `@scope/package` does not.
      return importsIn(text)
        .filter(({ target }) => /^[./]|\.\w+$/.test(target) || isFile(resolve(dirname(file), target)))
        .map(({ offset }) => text.slice(0, offset).split("\n").length - 1);
    },
    isPersonal: (file) => isInside(realPath(configDir(env)), file),
  };
}
