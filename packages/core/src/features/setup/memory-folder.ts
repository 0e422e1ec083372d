import { existsSync, mkdirSync } from "node:fs";
import { type Provider, provide } from "../../base/container.ts";
import type { Home } from "../../base/places/home.ts";
import type { Project } from "../../base/places/project.ts";
import type { Settings } from "../../model/settings.ts";
import { DECISIONS, type FileRef, MEMORY, NOTES, PROFILE, SCRATCHPAD, TODO } from "../../model/spaces.ts";
import { setApproval } from "../../workspace/config/approval.ts";
import { home, project, settings } from "../../workspace/context.ts";
import { files, type MemoryFiles } from "../../workspace/memory/files.ts";
import { templateFor } from "../../workspace/memory/templates.ts";

/** Gives a project its `.cpr/`, its approval and its first files. */
export class MemoryFolder {
  constructor(
    private readonly files: MemoryFiles,
    private readonly project: Project,
    private readonly settings: Settings,
    private readonly home: Home,
  ) {}

  /** Makes `.cpr/` and its `.state/`, which is the sign that a folder is set up. */
  create(): void {
    this.files.create();
    mkdirSync(this.files.stateDir("shared"), { recursive: true });
  }

  /** Approves the project's present `.cprrc`, and marks the folder as set up. */
  async approve(): Promise<void> {
    this.create();
    await setApproval(this.project, this.settings, this.home);
  }

  absentFiles(): FileRef[] {
    return [MEMORY, TODO, DECISIONS, NOTES, SCRATCHPAD, PROFILE].filter(
      (file) => !existsSync(this.files.absolute(file)),
    );
  }

  /** Writes the template of each main file that is absent, and returns their labels. */
  async writeStarterFiles(): Promise<string[]> {
    const absent = this.absentFiles();
    for (const file of absent) await this.files.update(file, (text) => text ?? templateFor(file));
    return absent.map((file) => this.files.label(file));
  }
}

export const memoryFolder: Provider<MemoryFolder> = provide(MemoryFolder, [files, project, settings, home]);
