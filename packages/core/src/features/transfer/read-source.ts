import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, posix, relative, sep } from "node:path";
import { CprError, messageOf } from "../../base/errors.ts";
import { isInside, realPath } from "../../base/files/paths.ts";
import { decodeText, entriesIn, readText, withoutBom } from "../../base/files/read.ts";
import { DECISIONS, type FileRef } from "../../model/spaces.ts";
import { decisionLog, isDecisionList } from "./decisions-json.ts";
import { fromExport, isExport } from "./export-format.ts";
import type { Incoming } from "./incoming.ts";
import { type Audience, destinationOf, withLinksFollowed, withPointersMoved } from "./layouts.ts";
import { adrAsDecision, cursorRule, isAdr, isCursorRule } from "./other-tools.ts";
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
const OTHER_TOOLS = [
  ...["", "doc/", "docs/", "doc/architecture/", "docs/architecture/"].flatMap((at) => [
    `${at}adr`,
    `${at}adrs`,
    `${at}decisions`,
  ]),
  ...["memory-bank", "memory_bank", ".cursor/rules", ".cursorrules"],
];
const BESIDE_MEMORY = /^(?:memory|topics|vault)$/i;
/** A folder with one of these is a memory folder itself. */
const SIGNS =
  /^(?:memory\.md|to-?do\.md|notes\.md|decisions\.(?:log|json|md)|scratchpad\.md|patterns|failures|knowledge|sessions)$/i;

function filesUnder(root: string, path: string): string[] {
  const stats = statSync(join(root, path), { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats ? [path] : [];
  const items = entriesIn(join(root, path));
  const wanted = items.filter(
    (item) => !item.name.startsWith(".") && item.name !== "node_modules" && !item.isSymbolicLink(),
  );
  return wanted.flatMap(({ name }) => filesUnder(root, posix.join(path, name))).sort();
}

const isOthers = (path: string): boolean => isAdr(path) || isCursorRule(path) || /^memory[-_]bank\//.test(path);

/** The files and folders in a project's root that an earlier memory system left. */
export function earlierSystemsIn(root: string): string[] {
  const names = entriesIn(root)
    .filter((item) => !item.isSymbolicLink())
    .map(({ name }) => name);
  const hasMemory = names.includes("MEMORY.md") || existsSync(join(root, "memory", "MEMORY.md"));
  const found = names.filter((name) => IN_PROJECT.test(name) || (hasMemory && BESIDE_MEMORY.test(name)));
  // Other tools keep unrelated things in a folder called `.ai`.
  const isMemory = (name: string): boolean =>
    name !== ".ai" || ["memory", "knowledge", "decisions.json"].some((sign) => existsSync(join(root, name, sign)));
  // A link in a cloned repository could lead anywhere.
  const others = OTHER_TOOLS.filter((path) => realPath(join(root, path)) === join(realPath(root), path));
  return [...found.filter(isMemory), ...others.filter((path) => filesUnder(root, path).some((file) => isOthers(file)))];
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

/** Where the project and its memory files are, so that links can be made to lead from their new place. */
export interface Places {
  root: string;
  absolute(file: FileRef): string;
}

/** A link to a file of the project still leads there. */
function withLinks(
  { source, file, text }: Incoming,
  folder: string,
  places: Places,
  moved: Map<string, FileRef>,
): string {
  return withLinksFollowed(text, (target) => {
    const [from, written] = target.startsWith("mdc:")
      ? [places.root, target.slice(4)]
      : [dirname(join(folder, source)), target];
    const path = join(from, written.replaceAll("%20", " "));
    const copy = moved.get(path);
    if (!copy && (!existsSync(path) || !isInside(realPath(places.root), path))) return undefined;
    const link = relative(dirname(places.absolute(file)), copy ? places.absolute(copy) : path);
    return link.replaceAll(sep, "/").replaceAll(" ", "%20");
  });
}

function readFolder(folder: string, paths: string[], audience: Audience, places: Places, named: boolean): Source {
  const source: Source = { incoming: [], skipped: [] };
  for (const path of paths) {
    try {
      const destination = destinationOf(path.replace(/^\.ai\//, ""), audience, named);
      if (!destination) source.skipped.push(`${path} is not a file of notes.`);
      if (!destination || destination.type === "nothing") continue;
      const text = readText(join(folder, path), path) ?? "";
      if (destination.type === "file") source.incoming.push({ source: path, file: destination.file, text });
      else if (destination.type === "session")
        source.incoming.push(...fromSessionLog(path, basename(path), text, destination.space));
      else if (destination.type === "adr")
        source.incoming.push({ source: path, file: DECISIONS, text: adrAsDecision(path, text) });
      else if (destination.type === "cursor-rule") {
        const rule = cursorRule(path, text);
        source.incoming.push({ source: path, file: { space: audience, path: rule.path }, text: rule.text });
      } else source.incoming.push(...fromJson(text, path, audience));
    } catch (error) {
      source.skipped.push(messageOf(error));
    }
  }
  const topics = source.incoming.filter(({ file }) => file.path.startsWith("topics/"));
  const copies = new Map(topics.map((each) => [join(folder, each.source), each.file]));
  const isIndex = ({ source: path }: Incoming): boolean => /(?:^|\/)memory\.md$/i.test(path);
  for (const each of source.incoming) {
    if (!isIndex(each) && !/^(?:vault|archive|raw|sessions)\//.test(each.file.path))
      each.text = withLinks(each, folder, places, copies);
  }
  for (const index of source.incoming.filter(({ file }) => file.path === "MEMORY.md").filter(isIndex)) {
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
export function readSource(typed: string, agentFolders: string[], places: Places): Source {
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
  const named = stats.isFile() && name !== "MEMORY.md";
  const inside = stats.isFile() ? dirname(path) : path;
  // Other tools' files are known by their folder's name.
  const lead = /(?:^|\/)(\.cursor(?:\/.*)?|adrs?|decisions|[^/]*decision-records|memory[-_]bank)$/i.exec(
    inside.replaceAll(sep, "/"),
  )?.[1];
  const folder = lead ? inside.slice(0, -lead.length) : inside;
  const paths = named ? [posix.join(lead ?? "", name)] : lead ? filesUnder(folder, lead) : pathsIn(folder);
  const isSkillLog = (each: string): boolean => /(?:^|\/)\d{4}-\d\d-\d\d_\d{4}\.md$/.test(each);
  const source = readFolder(folder, paths, isAgents || paths.some(isSkillLog) ? "private" : "shared", places, named);
  if (source.incoming.length > 0) return source;
  const known =
    "CC-Session-Logs/, .ai/, a folder of session logs, a MEMORY.md with its topics, ADRs, a memory bank, Cursor's rules, or a cpr export";
  throw new CprError(source.skipped[0] ?? `${typed} holds nothing that cpr can import: ${known}.`);
}
