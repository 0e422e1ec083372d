import { isAbsolute, join, posix, resolve } from "node:path";
import { CprError, isExpected, messageOf } from "../../base/errors.ts";
import { filesMatching, matcher } from "../../base/files/glob.ts";
import { isInside, pathFrom, realPath } from "../../base/files/paths.ts";
import { readText } from "../../base/files/read.ts";
import type { Project } from "../../base/places/project.ts";
import type { SchemaRegistry } from "../../model/documents/registry.ts";
import type { Settings } from "../../model/settings.ts";
import { type FileRef, isDerived, SPACES } from "../../model/spaces.ts";
import type { LoadTier, Source } from "../../model/tokens/report.ts";
import type { InstructionFile } from "../../ports/agent/instructions.ts";
import type { MemoryFiles } from "../../workspace/memory/files.ts";

interface Known {
  path: string;
  absolute: string;
  tier: LoadTier;
  instruction?: InstructionFile;
  memory?: FileRef;
}

/** Finds the files that cost tokens: instructions, their topic files, memory, and whatever a budget names. */
export class Surveyor {
  /** One message for each memory file that was skipped. */
  readonly problems: string[] = [];
  /** By real path, so that a file with two names counts once. */
  private readonly known = new Map<string, Known>();
  private readonly budgets = new Map<string, number>();
  /** The patterns in `tokens.budgets` that match no file. */
  readonly unmatched: string[] = [];

  constructor(
    private readonly project: Project,
    private readonly files: MemoryFiles,
    schemas: SchemaRegistry,
    instructions: InstructionFile[],
    settings: Pick<Settings, "tokens" | "slim">,
  ) {
    for (const instruction of instructions) {
      const { path, absolute, atStart } = instruction;
      this.add({ path, absolute, tier: atStart ? "start" : "on-demand", instruction });
    }
    for (const path of this.inProject(posix.join(settings.slim.dir, "*.md"))) {
      if (instructions.some(({ text }) => text.includes(path)))
        this.add({ path, absolute: join(project.root, path), tier: "on-demand" });
    }
    for (const memory of SPACES.flatMap((space) => files.list(space)).filter((file) => !isDerived(file))) {
      const absolute = files.absolute(memory);
      // A linked worktree's memory lies in the main one, and budgets name it as it is named there.
      const path = memory.space === "user" ? absolute : pathFrom(project.mainRoot, absolute);
      this.add({ path, absolute, tier: schemas.forPath(memory.path).tier, memory });
    }
    for (const [pattern, budget] of Object.entries(settings.tokens.budgets)) {
      const matches = matcher(pattern);
      const remembered = [...this.known].filter(
        ([, { memory, path }]) => memory && memory.space !== "user" && matches(path),
      );
      const onDisk = this.inProject(pattern).map((path) =>
        this.add({ path, absolute: join(project.root, path), tier: "other" }),
      );
      const keys = [...remembered.map(([key]) => key), ...onDisk];
      if (keys.length === 0) this.unmatched.push(pattern);
      for (const key of keys) this.budgets.set(key, Math.min(budget, this.budgets.get(key) ?? budget));
    }
  }

  /** Every file but those in L3 that have no budget. */
  listed(): Source[] {
    return [...this.known].flatMap(([key, file]) => {
      if (this.budgets.has(key)) return this.source(key, file);
      return file.tier === "L3" ? [] : (this.skipping(() => this.source(key, file)) ?? []);
    });
  }

  /** The texts that `listed` leaves out, read one at a time. */
  *vault(): Iterable<string> {
    for (const [key, file] of this.known) {
      const text =
        file.tier === "L3" && !this.budgets.has(key) ? this.skipping(() => this.source(key, file).text) : undefined;
      if (text !== undefined) yield text;
    }
  }

  /** The files that paths or globs stand for, as typed in `cwd`. */
  named(cwd: string, patterns: string[]): Source[] {
    const found = new Map<string, Source>();
    for (const pattern of patterns) {
      const paths = filesMatching(cwd, process.platform === "win32" ? pattern.replaceAll("\\", "/") : pattern);
      // A folder gets its own message from here.
      if (paths.length === 0 && readText(resolve(cwd, pattern), pattern) === undefined) {
        throw new CprError(`${pattern} matches no file.`);
      }
      for (const typed of paths) {
        const absolute = resolve(cwd, typed);
        const path =
          !isAbsolute(typed) && isInside(this.project.root, absolute) ? pathFrom(this.project.root, absolute) : typed;
        const key = realPath(absolute);
        if (!found.has(key))
          found.set(key, this.source(key, { tier: "other", ...this.known.get(key), path, absolute }));
      }
    }
    return [...found.values()];
  }

  /** The texts of these memory files, without those that are absent or unreadable. */
  texts(files: FileRef[]): string[] {
    return files.flatMap((file) => this.skipping(() => this.files.read(file)) ?? []);
  }

  private add(file: Known): string {
    const key = realPath(file.absolute);
    if (!this.known.has(key)) this.known.set(key, file);
    return key;
  }

  /** These patterns come from `.cprrc`, and a cloned repository may not have cpr read beyond itself. */
  private inProject(pattern: string): string[] {
    const { root, checkout } = this.project;
    const isOurs = (path: string): boolean => isInside(checkout?.root ?? root, realPath(resolve(root, path)));
    return isOurs(pattern) ? filesMatching(root, pattern).filter(isOurs) : [];
  }

  private source(key: string, { path, absolute, tier, instruction }: Known): Source {
    const text = instruction?.text ?? readText(absolute, path) ?? "";
    return { path, absolute, tier, text, loaded: instruction?.loaded, budget: this.budgets.get(key) };
  }

  private skipping<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      if (!isExpected(error)) throw error;
      if (!this.problems.includes(messageOf(error))) this.problems.push(messageOf(error));
      return undefined;
    }
  }
}
