import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, resolve, sep } from "node:path";
import { type Provider, provide } from "../../base/container.ts";
import { CprError } from "../../base/errors.ts";
import type { Project } from "../../base/places/project.ts";
import { type Clock, dayOf } from "../../base/time.ts";
import type { SchemaRegistry } from "../../model/documents/registry.ts";
import type { DocumentSchema } from "../../model/documents/schema.ts";
import { memorySchema } from "../../model/documents/schemas/facts.ts";
import type { Settings } from "../../model/settings.ts";
import { type FileRef, isDerived, SPACES } from "../../model/spaces.ts";
import { readMarkdown } from "../../ports/markdown-file.ts";
import { clock, project, settings } from "../../workspace/context.ts";
import { type InstructionFiles, instructionFiles } from "../../workspace/instruction-files.ts";
import { schemas } from "../../workspace/memory/documents.ts";
import { files, type MemoryFiles } from "../../workspace/memory/files.ts";
import type { Finding } from "./finding.ts";
import { type LintTarget, lint } from "./linter.ts";
import { ProjectPaths } from "./project-paths.ts";

export interface LintReport {
  files: number;
  errors: number;
  warnings: number;
  findings: Finding[];
}

/** Chooses the files to lint. It needs no `cpr init` and writes nothing. */
export class ProjectLint {
  constructor(
    private readonly project: Project,
    private readonly files: MemoryFiles,
    private readonly instructions: InstructionFiles,
    private readonly schemas: SchemaRegistry,
    private readonly settings: Settings,
    private readonly clock: Clock,
  ) {}

  /** Checks these files and folders, or else the instruction files and memory. */
  async run(paths: string[] = [], all = false): Promise<LintReport> {
    const wanted = await Promise.all(
      paths.length > 0 ? paths.map((path) => this.named(path, all)) : [this.everything(all)],
    );
    const targets = [...new Map(wanted.flat().map((target) => [target.absolute, target])).values()];
    const findings = await lint(targets, new ProjectPaths(this.project), dayOf(this.clock()));
    const errors = findings.filter(({ severity }) => severity === "error").length;
    return { files: targets.length, errors, warnings: findings.length - errors, findings };
  }

  private async everything(all: boolean): Promise<LintTarget[]> {
    const present = (await this.instructions.all()).filter((path) => existsSync(path));
    // By its real path, since one instruction file is often a link to another.
    const instructions = [...new Map(present.map((path) => [realpathSync.native(path), path])).values()]
      .filter((path) => /\.md$/i.test(path) && !path.startsWith(this.project.memoryDir + sep))
      .map((path) => this.instructionTarget(path, () => this.instructions.read(path)));
    // What capture wrote was redacted then, and can be a thousand times the size of the rest.
    const captured = ({ space, path }: FileRef): boolean => space === "private" && /^(?:raw|sessions)\//.test(path);
    const memory = SPACES.flatMap((space) => this.files.list(space)).filter(
      (file) => !isDerived(file) && (all || !captured(file)),
    );
    return [...(await Promise.all(instructions)), ...memory.map((file) => this.memoryTarget(file))];
  }

  private async named(typed: string, all: boolean): Promise<LintTarget[]> {
    const exists = existsSync(typed);
    const absolute = exists ? resolve(realpathSync.native(dirname(typed)), typed.replace(/^.*[\\/]/s, "")) : typed;
    if (exists && statSync(absolute).isDirectory()) {
      return (await this.everything(all)).filter((target) => target.absolute.startsWith(absolute + sep));
    }
    const file = this.files.locate(absolute);
    if (file && existsSync(this.files.absolute(file))) return [this.memoryTarget(file)];
    if (!exists) throw new CprError(`${typed}: no such file.`);
    return [await this.instructionTarget(absolute, () => readMarkdown(absolute, typed))];
  }

  private memoryTarget(file: FileRef): LintTarget {
    return {
      path: this.files.label(file),
      absolute: this.files.absolute(file),
      schema: this.schemas.forPath(file.path),
      base: file.space === "user" ? undefined : this.files.folder(file.space),
      read: () => this.files.read(file),
    };
  }

  /** Only a file that `cpr preserve` would write has its line limit. */
  private async instructionTarget(absolute: string, read: LintTarget["read"]): Promise<LintTarget> {
    const limited = (await this.instructions.in(dirname(absolute))).includes(absolute);
    const maxLines = limited ? this.settings.preserve.maxLines : undefined;
    const schema: DocumentSchema = { ...memorySchema, name: "instructions", maxLines };
    return { path: this.instructions.label(absolute), absolute, schema, base: this.project.root, read };
  }
}

export const projectLint: Provider<ProjectLint> = provide(ProjectLint, [
  project,
  files,
  instructionFiles,
  schemas,
  settings,
  clock,
]);
