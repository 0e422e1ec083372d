import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { type Provider, provide } from "../base/container.ts";
import { CprError } from "../base/errors.ts";
import { isInside, pathFrom } from "../base/files/paths.ts";
import { namesIn } from "../base/files/read.ts";
import type { Project } from "../base/places/project.ts";
import { readMarkdown } from "../ports/markdown-file.ts";
import { project } from "./context.ts";
import { type Agents, agents } from "./plugins/agents.ts";

/** The instruction files of one project: those that an agent loads by itself. */
export class InstructionFiles {
  private readonly root: string;

  constructor(
    { root }: Project,
    private readonly agents: Agents,
  ) {
    this.root = root;
  }

  /** All that any agent reads, with what those import. */
  async all(): Promise<string[]> {
    const listed = (await this.agents.instructions()).inProject(this.root);
    return [...listed.map(({ absolute }) => absolute), ...(await this.in(this.root))];
  }

  /** Those in one folder that the agents in use would have written to, best first, in any letter case. */
  async in(folder: string): Promise<string[]> {
    return (await this.agents.instructions()).names.flatMap((name) => {
      const parent = join(folder, dirname(name));
      const found = namesIn(parent).filter((each) => each.toLowerCase() === basename(name).toLowerCase());
      return found.sort().map((each) => join(parent, each));
    });
  }

  /** The nearest one from `cwd` up to the project's root. A file that only imports another stands for that one. */
  async nearest(cwd: string): Promise<string> {
    for (let folder = realpathSync.native(cwd); this.holds(folder); folder = dirname(folder)) {
      const [path] = await this.in(folder);
      if (path) {
        const [only, ...others] = this.importsOf(path);
        return only && others.length === 0 && /^@\S+$/.test(this.read(path)?.trim() ?? "") ? only : path;
      }
      if (folder === this.root) break;
    }
    const [name] = (await this.agents.instructions()).names;
    if (!name) throw new CprError("The agent names no instruction file. Name one with --file.");
    return join(this.root, name);
  }

  /** The project's Markdown files that a line such as `@AGENTS.md` pulls in. */
  importsOf(path: string): string[] {
    const named = [...(this.read(path) ?? "").matchAll(/^\uFEFF?@(\S+\.md)[ \t]*$/gim)];
    const paths = named.map(([, name = ""]) => resolve(dirname(path), name));
    return paths.filter((each) => existsSync(each) && this.holds(realpathSync.native(each)));
  }

  /** A link may lead to another file of the project, but a cloned repository must not point cpr out of it. */
  read(path: string): string | undefined {
    let existing = path;
    while (!existsSync(existing)) existing = dirname(existing);
    if (!this.holds(realpathSync.native(existing))) {
      throw new CprError(`${this.label(path)} lies outside the project, or is a link that leads out of it.`);
    }
    return readMarkdown(path, this.label(path));
  }

  label(path: string): string {
    return this.holds(path) ? pathFrom(this.root, path) : path;
  }

  private holds(path: string): boolean {
    return isInside(this.root, path);
  }
}

export const instructionFiles: Provider<InstructionFiles> = provide(InstructionFiles, [project, agents]);
