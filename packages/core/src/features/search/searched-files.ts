import { join } from "node:path";
import type { MemoryFiles } from "../../workspace/memory/files.ts";
import { readMarkdown } from "../../workspace/memory/markdown-file.ts";
import { type Area, memoryAreas, type SearchedFile } from "./areas.ts";
import { type ProjectFiles, projectArea } from "./project-files.ts";

/** All that search and `cpr show` may read. */
export class SearchedFiles {
  readonly root: string;

  constructor(
    readonly memory: MemoryFiles,
    private readonly project: ProjectFiles,
  ) {
    this.root = project.root;
  }

  areas(): Area[] {
    return [...memoryAreas(this.memory), projectArea(this.project)];
  }

  label({ space, path }: SearchedFile): string {
    return space === "project" ? path : this.memory.label({ space, path });
  }

  absolute({ space, path }: SearchedFile): string {
    return space === "project" ? join(this.root, path) : this.memory.absolute({ space, path });
  }

  read({ space, path }: SearchedFile): string | undefined {
    return space === "project" ? readMarkdown(join(this.root, path), path) : this.memory.read({ space, path });
  }

  isTopic({ space, path }: SearchedFile): boolean {
    return space === "project" && join(this.root, path).startsWith(join(this.root, this.project.topicsDir, "/"));
  }

  async projectFiles(): Promise<SearchedFile[]> {
    return (await projectArea(this.project).list()).files.map(([file]) => file);
  }
}
