import { existsSync, readdirSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { CprError } from "../../base/errors.ts";
import { ifPresent } from "../../base/files/read.ts";
import { readMarkdown } from "../../workspace/memory/markdown-file.ts";

/** The instruction files of one project: those that an agent loads by itself. */
export class InstructionFiles {
  constructor(
    private readonly root: string,
    /** Paths from a folder, in order of preference. The first is created if there is none. */
    private readonly names: readonly [string, ...string[]],
  ) {}

  /** Those in one folder, in any letter case. */
  in(folder: string = this.root): string[] {
    return this.names.flatMap((name) => {
      const parent = join(folder, dirname(name));
      const found = (ifPresent(() => readdirSync(parent)) ?? []).filter(
        (each) => each.toLowerCase() === basename(name).toLowerCase(),
      );
      return found.sort().map((each) => join(parent, each));
    });
  }

  /** The nearest one from `cwd` up to the project's root. A file that only imports another stands for that one. */
  nearest(cwd: string): string {
    for (let folder = realpathSync.native(cwd); this.holds(folder); folder = dirname(folder)) {
      const [path] = this.in(folder);
      if (path) {
        const [only, ...others] = this.importsOf(path);
        return only && others.length === 0 && /^@\S+$/.test(this.read(path)?.trim() ?? "") ? only : path;
      }
      if (folder === this.root) break;
    }
    return join(this.root, this.names[0]);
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
    return this.holds(path) ? relative(this.root, path).replaceAll(sep, "/") : path;
  }

  private holds(path: string): boolean {
    const inside = relative(this.root, path);
    return !isAbsolute(inside) && inside.split(sep)[0] !== "..";
  }
}
