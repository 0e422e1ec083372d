import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, posix, sep } from "node:path";
import { CprError, messageOf } from "../../base/errors.ts";
import { decodeText, entriesIn, readText, withoutBom } from "../../base/files/read.ts";
import { DECISIONS, type FileRef } from "../../model/spaces.ts";
import { decisionLog, isDecisionList } from "./decisions-json.ts";
import { fromExport, isExport } from "./export-format.ts";
import type { Incoming } from "./incoming.ts";
import { type Audience, destinationOf, withPointersMoved } from "./layouts.ts";
import { fromSessionLog, isDatedLog } from "./session-logs.ts";

export interface Source {
  incoming: Incoming[];
  /** A message for each file that is left out. */
  skipped: string[];
}

/** Node cannot hold a longer string. */
const MAX_EXPORT_BYTES = 500 * 1024 * 1024;
/** In a project's root, only these belong to a memory system. */
const IN_PROJECT = /^(?:\.ai|CC-Session-Logs|MEMORY\.md)$/;
const BESIDE_MEMORY = /^(?:memory|topics|vault)$/i;
/** A folder with one of these is a memory folder itself. */
const SIGNS =
  /^(?:memory\.md|to-?do\.md|notes\.md|decisions\.(?:log|json)|scratchpad\.md|patterns|failures|knowledge|sessions)$/i;

function filesUnder(root: string, path: string): string[] {
  const stats = statSync(join(root, path), { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats ? [path] : [];
  const items = entriesIn(join(root, path));
  const wanted = items.filter(
    (item) => !item.name.startsWith(".") && item.name !== "node_modules" && !item.isSymbolicLink(),
  );
  return wanted.flatMap(({ name }) => filesUnder(root, posix.join(path, name))).sort();
}

/** The files and folders in a project's root that an earlier memory system left. */
export function earlierSystemsIn(root: string): string[] {
  const names = entriesIn(root)
    .filter((item) => !item.isSymbolicLink())
    .map(({ name }) => name);
  const hasMemory = names.includes("MEMORY.md") || existsSync(join(root, "memory", "MEMORY.md"));
  const found = names.filter((name) => IN_PROJECT.test(name) || (hasMemory && BESIDE_MEMORY.test(name)));
  // Other tools keep unrelated things in a folder called `.ai`.
  return found.filter(
    (name) =>
      name !== ".ai" || ["memory", "knowledge", "decisions.json"].some((sign) => existsSync(join(root, name, sign))),
  );
}

/** The paths to import under a folder: all of a memory folder, and of a project only what a memory system left. */
function pathsIn(folder: string): string[] {
  const names = readdirSync(folder);
  const isProject = names.some((name) =>
    /^(?:\.git|\.cprrc|\.ai|CC-Session-Logs|package\.json|CLAUDE\.md)$/.test(name),
  );
  const isMemory = basename(folder) === ".ai" || names.some((name) => SIGNS.test(name) || isDatedLog(name));
  const tops = isMemory && !isProject ? [""] : earlierSystemsIn(folder);
  return tops.flatMap((top) => filesUnder(folder, top));
}

function parseJson(text: string, name: string): unknown {
  try {
    return JSON.parse(withoutBom(text));
  } catch {
    throw new CprError(`${name} is not valid JSON. It may have been cut short.`);
  }
}

function fromJson(text: string, name: string, audience: Audience): Incoming[] {
  const data = parseJson(text, name);
  if (isExport(data)) return fromExport(data, name);
  const list = Array.isArray(data) ? { decisions: data } : data;
  if (!isDecisionList(list)) throw new CprError(`${name} is neither a cpr export nor a list of decisions.`);
  const file: FileRef = audience === "shared" ? DECISIONS : { space: "private", path: "topics/decisions.md" };
  return [{ source: name, file, text: decisionLog(list) }];
}

function readFolder(folder: string, paths: string[], audience: Audience): Source {
  const source: Source = { incoming: [], skipped: [] };
  for (const path of paths) {
    try {
      const destination = destinationOf(path.replace(/^\.ai\//, ""), audience);
      if (!destination) source.skipped.push(`${path} is not a file of notes.`);
      if (!destination || destination.type === "nothing") continue;
      const text = readText(join(folder, path), path) ?? "";
      if (destination.type === "file") source.incoming.push({ source: path, file: destination.file, text });
      else if (destination.type === "session")
        source.incoming.push(...fromSessionLog(path, basename(path), text, destination.space));
      else source.incoming.push(...fromJson(text, path, audience));
    } catch (error) {
      source.skipped.push(messageOf(error));
    }
  }
  for (const index of source.incoming.filter(({ file }) => file.path === "MEMORY.md")) {
    const from = ({ space, path }: FileRef): string => (space === index.file.space ? path : `private/${path}`);
    const others = source.incoming.filter((other) => other !== index);
    const moved = others.map(
      ({ source: path, file }) => [posix.relative(posix.dirname(index.source), path), from(file)] as const,
    );
    index.text = withPointersMoved(index.text, new Map(moved));
  }
  return source;
}

/** Reads what is at `typed`, and changes nothing there. What lies in one of `agentFolders` is private. */
export function readSource(typed: string, agentFolders: string[]): Source {
  if (!existsSync(typed)) throw new CprError(`${typed}: no such file or folder.`);
  const path = realpathSync.native(typed);
  if (path.split(sep).includes(".cpr"))
    throw new CprError(`${typed} is cpr's own memory. Use \`cpr export\` in that project.`);
  const own = agentFolders.filter((folder) => existsSync(folder)).map((folder) => realpathSync.native(folder));
  const isAgents =
    own.some((folder) => (path + sep).startsWith(folder + sep)) ||
    /[\\/]projects[\\/][^\\/]+[\\/]memory(?:[\\/]|$)/.test(path);
  const stats = statSync(path);
  const name = basename(path);
  if (stats.isFile() && /\.json$/i.test(name)) {
    if (stats.size > MAX_EXPORT_BYTES) throw new CprError(`${typed} is larger than the limit of 500 MB.`);
    return {
      incoming: fromJson(decodeText(readFileSync(path), name), name, isAgents ? "private" : "shared"),
      skipped: [],
    };
  }

  // MEMORY.md stands for the topics and the vault round it.
  const folder = stats.isFile() ? dirname(path) : path;
  const paths = stats.isFile() && name !== "MEMORY.md" ? [name] : pathsIn(folder);
  const isSkillLog = (each: string): boolean => /(?:^|\/)\d{4}-\d\d-\d\d_\d{4}\.md$/.test(each);
  const source = readFolder(folder, paths, isAgents || paths.some(isSkillLog) ? "private" : "shared");
  if (source.incoming.length > 0) return source;
  const known = "CC-Session-Logs/, .ai/, a folder of session logs, a MEMORY.md with its topics, or a cpr export";
  throw new CprError(source.skipped[0] ?? `${typed} holds nothing that cpr can import: ${known}.`);
}
