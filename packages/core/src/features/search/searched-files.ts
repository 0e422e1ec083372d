import { join } from "node:path";
import { type Provider, provide } from "../../base/container.ts";
import type { Project } from "../../base/places/project.ts";
import type { Settings } from "../../model/settings.ts";
import { readMarkdown } from "../../ports/markdown-file.ts";
import { project, settings } from "../../workspace/context.ts";
import { files, type MemoryFiles } from "../../workspace/memory/files.ts";
import { type Agents, agents } from "../../workspace/plugins/agents.ts";
import type { Area, SearchedFile } from "./areas.ts";
import { memoryAreas } from "./memory-areas.ts";
import { withOutbox } from "./outbox-areas.ts";
import { type ProjectFiles, projectArea } from "./project-files.ts";

/** All that search and `cpr show` may read. */
export class SearchedFiles {
  readonly root: string;
  private readonly project: ProjectFiles;

  constructor(
    readonly memory: MemoryFiles,
    { root }: Project,
    settings: Settings,
    agents: Agents,
  ) {
    this.root = root;
    this.project = { root, topicsDir: settings.slim.dir, instructions: () => agents.instructions() };
  }

  areas(): Area[] {
    return [...withOutbox(memoryAreas(this.memory), this.memory), projectArea(this.project)];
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

export const searchedFiles: Provider<SearchedFiles> = provide(SearchedFiles, [files, project, settings, agents]);
