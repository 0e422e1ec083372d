import { readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Provider, provide } from "../../base/container.ts";
import { UsageError } from "../../base/errors.ts";
import { isInside, realPath } from "../../base/files/paths.ts";
import { readCache } from "../../base/files/read.ts";
import { writeAtomic, writeCache } from "../../base/files/write.ts";
import type { Home } from "../../base/places/home.ts";
import type { Project } from "../../base/places/project.ts";
import { hashOf } from "../../model/commits/hash.ts";
import { home, project } from "../context.ts";

export interface OutputOptions {
  /** Throws unless the user agrees. */
  confirm(question: string): Promise<void>;
  mode?: number;
  /** How this kind of output starts. One without a mark of its own is known by the hash that was noted on writing it. */
  mark?: RegExp;
}

/** The files that a command's `--output` names. */
export class OutputFiles {
  constructor(
    private readonly project: Project,
    private readonly home: Home,
  ) {}

  /** The absolute path for `--output`. It must not replace a memory file, or become one. */
  outsideMemory(output: string): string {
    const path = resolve(output);
    if ([this.project.memoryDir, this.home.userDir].some((folder) => isInside(realPath(folder), realPath(path)))) {
      throw new UsageError(`${output} lies in memory, where it would be synced. Write it somewhere else.`);
    }
    return path;
  }

  /** It asks before it replaces anything but the same command's earlier output. */
  async write(path: string, text: string, { confirm, mode, mark }: OutputOptions): Promise<void> {
    const note = (): string => join(this.home.stateDir, "outputs", hashOf(realPath(resolve(path))));
    if (statSync(path, { throwIfNoEntry: false })?.isFile()) {
      const old = readFileSync(path, "utf8");
      const isOwn = mark ? mark.test(old.slice(0, 4096)) : readCache(note()) === hashOf(old);
      if (old !== "" && old !== text && !isOwn) {
        await confirm(`${path} holds text that this command did not write. Replace it?`);
      }
    }
    writeAtomic(path, text, { mode });
    if (!mark) writeCache(note(), hashOf(text));
  }
}

export const outputFiles: Provider<OutputFiles> = provide(OutputFiles, [project, home]);
