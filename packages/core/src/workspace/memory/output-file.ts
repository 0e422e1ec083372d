import { readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { requireYes } from "../../../../cli/src/terminal/ask.ts";
import { UsageError } from "../../base/errors.ts";
import { isInside, realPath } from "../../base/files/paths.ts";
import { readCache } from "../../base/files/read.ts";
import { writeAtomic, writeCache } from "../../base/files/write.ts";
import { hashOf } from "../../model/commits/hash.ts";
import { home, project } from "../context.ts";
import type { Workspace } from "../open.ts";

export interface OutputOptions {
  yes?: boolean;
  mode?: number;
  /** How this kind of output starts. One without a mark of its own is known by the hash that was noted on writing it. */
  mark?: RegExp;
}

/** The absolute path for `--output`. It must not replace a memory file, or become one. */
export function outsideMemory({ use }: Workspace, output: string): string {
  const path = resolve(output);
  if ([use(project).memoryDir, use(home).userDir].some((folder) => isInside(realPath(folder), realPath(path)))) {
    throw new UsageError(`${output} lies in memory, where it would be synced. Write it somewhere else.`);
  }
  return path;
}

/** Writes the file that `--output` names. It asks before it replaces anything but the same command's earlier output. */
export async function writeOutput(
  { use }: Workspace,
  path: string,
  text: string,
  { yes, mode, mark }: OutputOptions,
): Promise<void> {
  const note = (): string => join(use(home).stateDir, "outputs", hashOf(realPath(resolve(path))));
  if (statSync(path, { throwIfNoEntry: false })?.isFile()) {
    const old = readFileSync(path, "utf8");
    const isOwn = mark ? mark.test(old.slice(0, 4096)) : readCache(note()) === hashOf(old);
    if (old !== "" && old !== text && !isOwn) {
      await requireYes(`${path} holds text that this command did not write. Replace it?`, { yes });
    }
  }
  writeAtomic(path, text, { mode });
  if (!mark) writeCache(note(), hashOf(text));
}
