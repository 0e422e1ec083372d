import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import type { AgentInstructions, Environment } from "@cpr-memory/core";
import {
  type InstructionFile,
  type Instructions,
  isExpected,
  isInside,
  messageOf,
  type Outline,
  outlineOf,
  pathFrom,
  readMarkdown,
} from "@cpr-memory/core/kit";
import { importedPath, importLines, importsIn, isFile, isImportable } from "./imports.ts";
import { type Loading, loadingOf, type Session } from "./loading.ts";
import { configDir } from "./paths.ts";

const MAX_HOPS = 4;
const MAX_BYTES = 4 * 2 ** 20;
const AUTO_MEMORY = { lines: 200, characters: 25_000 };

type Origin = Pick<InstructionFile, "scope" | "atStart" | "importedBy">;
type Kind = "claude" | "agents" | "rule" | "import" | "auto-memory";

/** Without front matter and the comments that stand as blocks of their own, which the client strips. */
function loadedText(text: string, { lines, blocks }: Outline): string {
  let loaded = "";
  let at = 0;
  for (const { type, from, to } of blocks) {
    if (type !== "front-matter" && !(type === "html" && lines[from]?.text.trimStart().startsWith("<!--"))) continue;
    const source = text.slice(lines[from]?.start, lines[to - 1]?.end);
    const rest = type === "html" ? source.replace(/<!--[\s\S]*?(-->|$)/g, (all, end) => (end ? "" : all)) : "";
    loaded += text.slice(at, lines[from]?.start) + (rest.trim() ? rest : "");
    at = lines[to - 1]?.end ?? at;
  }
  return loaded + text.slice(at);
}

/** Whether a rule waits for a matching file. With no pattern, or only `**`, it does not. */
function hasPaths({ lines }: Outline): boolean {
  const end = lines.findIndex(({ text }, index) => index > 0 && text.trim() === "---");
  if (lines[0]?.text.trim() !== "---" || end < 0) return false;
  const yaml = lines.slice(1, end).map(({ text }) => text.replace(/(?:^|\s)#.*/, ""));
  const value = /^["']?paths["']? *:(.*(?:\n(?:[ \t-].*)?)*)/m.exec(yaml.join("\n"))?.[1] ?? "";
  return value.split(/[\s,"'[\]]+/).some((word) => !["", "-", "**", "null", "~"].includes(word));
}

function autoMemoryHead(text: string): string {
  return text.trim().split("\n", AUTO_MEMORY.lines).join("\n").slice(0, AUTO_MEMORY.characters);
}

/** Whether this is one person's file, whose text must not end up in a repository. */
export function isPersonal(file: string, env: Environment): boolean {
  const folder = configDir(env);
  return /\.local\.md$/i.test(file) || (existsSync(folder) && isInside(realpathSync.native(folder), file));
}

function rulesIn(folder: string, seen = new Set<string>()): string[] {
  if (!existsSync(folder) || !statSync(folder).isDirectory() || seen.has(realpathSync.native(folder))) return [];
  seen.add(realpathSync.native(folder));
  return readdirSync(folder)
    .sort()
    .flatMap((name) => (name.endsWith(".md") ? join(folder, name) : rulesIn(join(folder, name), seen)));
}

/** The project's folder alone. Nothing outside it is read, since a clone may name any file. */
function projectOnly(root: string): Loading {
  const boundary = realpathSync.native(root);
  return {
    personal: [],
    folders: [{ folder: root, localOnly: false }],
    isExcluded: () => false,
    mayReach: (path) => isInside(boundary, path),
  };
}

/** The instruction files of `session`, or else those in the project at `root`. Each is listed once. */
export function listInstructions(root: string, session?: Session): Instructions {
  const loading = session ? loadingOf(session) : projectOnly(root);
  const found = new Map<string, InstructionFile>();
  const problems: string[] = [];
  const outside = new Set<string>();
  let hasClaudeFile = false;

  const add = (absolute: string, kind: Kind, origin: Origin, hops = 0): void => {
    if (!isFile(absolute)) return;
    const real = realpathSync.native(absolute);
    if (kind !== "auto-memory" && [absolute, real].some(loading.isExcluded)) return;
    const path = origin.scope === "user" ? absolute : pathFrom(root, absolute);
    const earlier = found.get(real);
    if (kind === "claude" && earlier?.scope !== "user" && earlier?.loaded.trim()) hasClaudeFile = true;
    if (earlier && (earlier.atStart || !origin.atStart)) return;
    const isGuarded = !session || kind === "import" || (kind === "rule" && real !== absolute);
    if (origin.scope !== "user" && isGuarded && !loading.mayReach(real)) {
      outside.add(path);
      return;
    }
    try {
      if (statSync(real).size > MAX_BYTES) {
        problems.push(`${path} is larger than 4 MiB, so Claude Code does not load it. Split it.`);
        return;
      }
      const text = readMarkdown(real, path) ?? "";
      const outline = outlineOf(text);
      const loaded = kind === "auto-memory" ? autoMemoryHead(loadedText(text, outline)) : loadedText(text, outline);
      const atStart = origin.atStart && !(kind === "rule" && hasPaths(outline));
      found.set(real, { path, absolute, text, loaded, ...origin, atStart });
      if (kind === "claude" && origin.scope !== "user" && loaded.trim()) hasClaudeFile = true;
      for (const { target } of hops < MAX_HOPS && kind !== "auto-memory" ? importsIn(outline) : []) {
        // What a rule imports loads at the start even when the rule itself waits.
        if (isImportable(target)) add(importedPath(real, target), "import", { ...origin, importedBy: path }, hops + 1);
      }
    } catch (error) {
      if (!isExpected(error)) throw error;
      problems.push(messageOf(error));
    }
  };

  const user: Origin = { scope: "user", atStart: true };
  const project: Origin = { scope: "project", atStart: true };
  const local: Origin = { scope: "local", atStart: true };
  for (const { file, rules } of loading.personal) {
    add(file, "claude", user);
    for (const rule of rulesIn(rules)) add(rule, "rule", user);
  }
  for (const { folder, localOnly } of loading.folders) {
    for (const name of localOnly ? [] : ["CLAUDE.md", ".claude/CLAUDE.md"]) add(join(folder, name), "claude", project);
    add(join(folder, "CLAUDE.local.md"), "claude", local);
    for (const rule of localOnly ? [] : rulesIn(join(folder, ".claude/rules"))) add(rule, "rule", project);
  }
  // A CLAUDE.md in any of the folders turns every AGENTS.md off, unless it was imported above.
  for (const { folder, localOnly } of loading.folders) {
    for (const name of localOnly ? [] : ["AGENTS.md", ".claude/AGENTS.md"]) {
      add(join(folder, name), "agents", { ...project, atStart: !hasClaudeFile });
    }
  }
  if (loading.autoMemory) add(loading.autoMemory, "auto-memory", user);
  return { files: [...found.values()], problems, outside: [...outside] };
}

/** A project's own instruction files, whether or not they load at the start. */
export function instructionFiles(root: string): InstructionFile[] {
  return listInstructions(root).files;
}

export function agentInstructions(env: Environment): AgentInstructions {
  return {
    // AGENTS.md comes last but counts: the client stops reading it once a CLAUDE.md exists.
    names: ["CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"],
    folders: [".claude", ".claude/rules"],
    list: (root, place) => listInstructions(root, place && { ...place, env }),
    importLines,
    isPersonal: (file) => isPersonal(file, env),
  };
}
