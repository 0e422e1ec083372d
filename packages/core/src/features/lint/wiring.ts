import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, resolve, sep } from "node:path";
import { listInstructions } from "@cpr-memory/agent-claude-code/instructions";
import { CprError } from "../../base/errors.ts";
import { dayOf } from "../../base/time.ts";
import type { DocumentSchema } from "../../model/documents/schema.ts";
import { memorySchema } from "../../model/documents/schemas/facts.ts";
import { type FileRef, isDerived, SPACES } from "../../model/spaces.ts";
import { clock, project, settings } from "../../workspace/context.ts";
import { schemas } from "../../workspace/memory/documents.ts";
import { files } from "../../workspace/memory/files.ts";
import { readMarkdown } from "../../workspace/memory/markdown-file.ts";
import type { Workspace } from "../../workspace/open.ts";
import { instructionFiles } from "../preserve/wiring.ts";
import type { Finding } from "./finding.ts";
import { type LintTarget, lint } from "./linter.ts";
import { ProjectPaths } from "./project-paths.ts";

export interface LintReport {
  files: number;
  errors: number;
  warnings: number;
  findings: Finding[];
}

function memoryTarget({ use }: Workspace, file: FileRef): LintTarget {
  return {
    path: use(files).label(file),
    absolute: use(files).absolute(file),
    schema: use(schemas).forPath(file.path),
    base: file.space === "user" ? undefined : use(files).folder(file.space),
    read: () => use(files).read(file),
  };
}

/** Only a file that `cpr preserve` would write has its line limit. */
function instructionTarget({ use }: Workspace, absolute: string, read: LintTarget["read"]): LintTarget {
  const limited = use(instructionFiles).in(dirname(absolute)).includes(absolute);
  const maxLines = limited ? use(settings).preserve.maxLines : undefined;
  const schema: DocumentSchema = { ...memorySchema, name: "instructions", maxLines };
  return { path: use(instructionFiles).label(absolute), absolute, schema, base: use(project).root, read };
}

function everything(workspace: Workspace, all: boolean): LintTarget[] {
  const { use } = workspace;
  const own = use(instructionFiles);
  const loaded = listInstructions(use(project).root).files.map(({ absolute }) => absolute);
  // By its real path, since CLAUDE.md is often a link to AGENTS.md.
  const distinct = new Map(
    [...loaded, ...own.in()].filter((path) => existsSync(path)).map((path) => [realpathSync.native(path), path]),
  );
  const instructions = [...distinct.values()]
    .filter((path) => /\.md$/i.test(path) && !path.startsWith(use(project).memoryDir + sep))
    .map((path) => instructionTarget(workspace, path, () => own.read(path)));
  // What capture wrote was redacted then, and can be a thousand times the size of the rest.
  const captured = ({ space, path }: FileRef): boolean => space === "private" && /^(?:raw|sessions)\//.test(path);
  const memory = SPACES.flatMap((space) => use(files).list(space)).filter(
    (file) => !isDerived(file) && (all || !captured(file)),
  );
  return [...instructions, ...memory.map((file) => memoryTarget(workspace, file))];
}

function named(workspace: Workspace, typed: string, all: boolean): LintTarget[] {
  const exists = existsSync(typed);
  const absolute = exists ? resolve(realpathSync.native(dirname(typed)), typed.replace(/^.*[\\/]/s, "")) : typed;
  if (exists && statSync(absolute).isDirectory()) {
    return everything(workspace, all).filter((target) => target.absolute.startsWith(absolute + sep));
  }
  const file = workspace.get(files).locate(absolute);
  if (file && existsSync(workspace.get(files).absolute(file))) return [memoryTarget(workspace, file)];
  if (!exists) throw new CprError(`${typed}: no such file.`);
  return [instructionTarget(workspace, absolute, () => readMarkdown(absolute, typed))];
}

/** Checks these files and folders, or else the instruction files and memory. It needs no `cpr init` and writes nothing. */
export async function lintWorkspace(workspace: Workspace, paths: string[] = [], all = false): Promise<LintReport> {
  const wanted = paths.length > 0 ? paths.flatMap((path) => named(workspace, path, all)) : everything(workspace, all);
  const targets = [...new Map(wanted.map((target) => [target.absolute, target])).values()];
  const findings = await lint(targets, new ProjectPaths(workspace.get(project)), dayOf(workspace.get(clock)()));
  const errors = findings.filter(({ severity }) => severity === "error").length;
  return { files: targets.length, errors, warnings: findings.length - errors, findings };
}
