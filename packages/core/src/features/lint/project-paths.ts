import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { isInside, realPath } from "../../base/files/paths.ts";
import { git } from "../../base/places/git.ts";
import type { Project } from "../../base/places/project.ts";
import type { Fault } from "./finding.ts";
import type { Reference } from "./references.ts";

/** Says which references lead nowhere. */
export class ProjectPaths {
  private endings: Set<string> | undefined;

  constructor(private readonly project: Pick<Project, "root" | "memoryDir">) {}

  /** `file` holds the references, and `base` is the folder of its space. Both are absolute. */
  faults(references: Reference[], file: string, base: string): Fault[] {
    const { root, memoryDir } = this.project;
    return references.flatMap(({ line, target, kind }): Fault[] => {
      const places = target.startsWith(".cpr/")
        ? [resolve(dirname(memoryDir), target)]
        : [dirname(file), base, root, memoryDir].map((folder) => resolve(folder, target));
      if (places.some((path) => existsSync(path)) || this.cannotTell(places[0] ?? "", file)) return [];
      if (kind === "pointer") return [{ rule: "dead-pointer", from: line, message: `${target} does not exist` }];
      if (this.endsAPath(target)) return [];
      return [{ rule: "dead-path", from: line, message: `${target} is not in the project`, unlessIgnored: target }];
    });
  }

  /** Those of `targets` that git ignores, such as build output. One process answers for them all. */
  ignored(targets: string[]): Set<string> {
    const { root } = this.project;
    // A single path that leaves the repository, or passes through a link, would make git give up on the rest.
    const asked = [...new Set(targets)].filter((target) => {
      const path = resolve(root, target);
      return isInside(root, path) && realPath(path) === path;
    });
    if (asked.length === 0) return new Set();
    return new Set(
      git(root, ["check-ignore", "--no-index", "--stdin", "-z"], undefined, asked.join("\0"))?.split("\0"),
    );
  }

  /** Someone else's private files, a neighbouring checkout, and memory that CI has not pulled are not here to see. */
  private cannotTell(path: string, file: string): boolean {
    const { root, memoryDir } = this.project;
    const privateDir = resolve(memoryDir, "private");
    if (isInside(privateDir, path)) return !isInside(privateDir, file);
    return isInside(memoryDir, path) ? !existsSync(memoryDir) : !isInside(root, path);
  }

  /** People write `src/cart.ts` for `packages/shop/src/cart.ts`. */
  private endsAPath(target: string): boolean {
    if (!this.endings) {
      this.endings = new Set();
      const listed = git(this.project.root, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]) ?? "";
      for (const path of listed.split("\0")) {
        if (!existsSync(resolve(this.project.root, path))) continue;
        const names = path.split("/");
        for (let from = 0; from < names.length; from++) {
          for (let to = from + 1; to <= names.length; to++) this.endings.add(names.slice(from, to).join("/"));
        }
      }
    }
    return this.endings.has(target.replace(/^\.\/|\/$/g, ""));
  }
}
