import { messageOf } from "../../base/errors.ts";
import { counted, shorten } from "../../base/wording.ts";
import { parseDocument } from "../../model/documents/document.ts";
import { splitLines } from "../../model/documents/lines.ts";
import type { SchemaRegistry } from "../../model/documents/registry.ts";
import { taskStatus } from "../../model/documents/schemas/todo.ts";
import { shownText } from "../../model/documents/shown.ts";
import { CONFLICT_MARK } from "../../model/documents/stamp.ts";
import { conflictsIn } from "../../model/merge/conflicts.ts";
import { DECISIONS, type FileRef, NOTES, SCRATCHPAD, SPACES, TODO } from "../../model/spaces.ts";
import { error, type Problem, warning } from "../../ports/agent/setup.ts";
import type { MemoryFiles } from "../../workspace/memory/files.ts";
import { LEFTOVER_ADVICE } from "../../workspace/memory/leftovers.ts";

/** A thing of which a merge kept more than one version. */
export interface Conflict {
  path: string;
  line: number;
  text: string;
}

export interface MemoryHealth {
  openTasks: number;
  /** Of the tasks, notes, scratchpad and decisions together, at four characters a token. */
  workingTokens: number;
  conflicts: Conflict[];
  problems: Problem[];
}

const WORKING = [TODO, NOTES, SCRATCHPAD, DECISIONS];
const RECAP_TOKENS = 8000;
const MAX_UNREADABLE = 10;

const same = (a: FileRef, b: FileRef): boolean => a.space === b.space && a.path === b.path;

/** Reads every memory file once. The conversation text, which is most of it, only with `thorough`. */
export async function memoryHealth(
  files: MemoryFiles,
  schemas: SchemaRegistry,
  thorough: boolean,
): Promise<MemoryHealth> {
  const health: MemoryHealth = { openTasks: 0, workingTokens: 0, conflicts: [], problems: [] };
  const unreadable: string[] = [];
  const attempt = <T>(work: () => T): T | undefined => {
    try {
      return work();
    } catch (cause) {
      unreadable.push(messageOf(cause));
      return undefined;
    }
  };

  // A link or a folder in the place of a main file is not listed, and reading it says what is wrong.
  const found = SPACES.flatMap((space) => attempt(() => files.walk(space)) ?? []);
  const listed = found.flatMap(({ memory }) => memory);
  for (const file of [...listed, ...WORKING.filter((main) => !listed.some((each) => same(each, main)))]) {
    const schema = schemas.forPath(file.path);
    const text = thorough || schema.name !== "raw" ? attempt(() => files.read(file)) : undefined;
    if (text === undefined) continue;
    const path = files.label(file);
    if (WORKING.some((main) => same(main, file))) health.workingTokens += Math.ceil(text.length / 4);
    if (same(file, TODO)) {
      health.openTasks = parseDocument(schema, text).entries.filter((task) => taskStatus(task) !== "done").length;
    }
    for (const { line, title } of text.includes(CONFLICT_MARK) ? conflictsIn(schema, await shownText(text)) : [])
      health.conflicts.push({ path, line, text: shorten(title, 200) });
    const length = schema.maxLines ? splitLines(text).length : 0;
    if (schema.maxLines && length > schema.maxLines) {
      const mend = same(file, NOTES) ? "Run `cpr tidy`." : "Shorten it, or move part of it to a file in topics/.";
      health.problems.push(warning(`${path} has ${length} lines, over its limit of ${schema.maxLines}. ${mend}`));
    }
  }

  health.problems.push(...unreadable.slice(0, MAX_UNREADABLE).map(error));
  if (unreadable.length > MAX_UNREADABLE) {
    health.problems.push(error(`${counted(unreadable.length - MAX_UNREADABLE, "more file")} cannot be read.`));
  }
  const leftovers = found.flatMap((each) => each.leftovers);
  for (const file of leftovers.slice(0, MAX_UNREADABLE)) {
    health.problems.push(warning(`${files.label(file)} is held back from sync. ${LEFTOVER_ADVICE}`));
  }
  if (leftovers.length > MAX_UNREADABLE) {
    health.problems.push(warning(`So it is with ${counted(leftovers.length - MAX_UNREADABLE, "more such file")}.`));
  }
  for (const path of new Set(health.conflicts.map(({ path }) => path))) {
    const lines = health.conflicts.flatMap((conflict) => (conflict.path === path ? conflict.line : []));
    const mend = `Each version is marked ${CONFLICT_MARK}. \`cpr conflicts\` shows them, and \`cpr resolve\` keeps one.`;
    health.problems.push(warning(`${path} has a conflict at line ${lines.join(", ")}. ${mend}`));
  }
  if (health.workingTokens > RECAP_TOKENS) {
    const size = `The working files are about ${health.workingTokens} tokens, over ${RECAP_TOKENS}.`;
    health.problems.push(warning(`${size} Run \`cpr recap\`, then \`cpr tidy\`.`));
  }
  return health;
}
