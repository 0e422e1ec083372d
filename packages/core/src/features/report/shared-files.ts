import { join } from "node:path";
import { type Provider, provide } from "../../base/container.ts";
import type { FileRef, Space } from "../../model/spaces.ts";
import { home, project } from "../../workspace/context.ts";
import { MemoryFiles } from "../../workspace/memory/files.ts";

/**
 * Memory as a teammate has it: the private and user spaces are empty. Whatever is built on this, such as a brief, needs
 * no care of its own to keep them out.
 */
export class SharedFiles extends MemoryFiles {
  override list(space: Space, under?: string, enters?: (folder: string) => boolean): FileRef[] {
    return space === "shared" ? super.list(space, under, enters) : [];
  }

  override read(file: FileRef): string | undefined {
    return file.space === "shared" ? super.read(file) : undefined;
  }

  /** The usual caches describe private files too. */
  override stateDir(space: Space): string {
    return join(super.stateDir(space), "cache", "shared-only");
  }
}

export const sharedOnly: Provider<SharedFiles> = provide(SharedFiles, [project, home]);
