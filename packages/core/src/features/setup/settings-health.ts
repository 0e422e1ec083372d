import { accessSync, constants, existsSync } from "node:fs";
import { type Provider, provide } from "../../base/container.ts";
import { messageOf } from "../../base/errors.ts";
import { git } from "../../base/places/git.ts";
import type { Home } from "../../base/places/home.ts";
import type { Project } from "../../base/places/project.ts";
import type { Settings } from "../../model/settings.ts";
import { error, type Problem, warning } from "../../ports/agent/setup.ts";
import type { Approval } from "../../workspace/config/approval.ts";
import { approval, home, plugins, project, settings } from "../../workspace/context.ts";
import type { PluginHost } from "../../workspace/plugins/host.ts";
import { newProjectId } from "./project-id.ts";

/** What is wrong with a project's approval, settings and folders. */
export class SettingsHealth {
  constructor(
    private readonly project: Project,
    private readonly home: Home,
    private readonly approval: Approval,
    private readonly settings: Settings,
    private readonly plugins: PluginHost,
  ) {}

  get summary(): { root: string; project: string | null; approved: boolean } {
    return { root: this.project.mainRoot, project: this.settings.project ?? null, approved: this.approval.approved };
  }

  /** Whether this user has set the folder up, even if the approval has lapsed since. Nothing else is read. */
  hasMemory(): boolean {
    return (this.approval.approved || this.approval.changed.length > 0) && existsSync(this.project.stateDir);
  }

  problems(): Problem[] {
    if (!this.approval.approved) return [error(this.approval.reason)];
    const problems = this.plugins.problems.map(error);
    if (!this.hasMemory()) {
      problems.push(error(`${this.project.stateDir} is gone, so hooks do nothing here. Run \`cpr init\`.`));
    }
    if (!this.settings.project) {
      const id = newProjectId(this.project, this.home);
      problems.push(
        error(`.cprrc has no project id, which sync needs. Add "project": "${id}", then run \`cpr trust\`.`),
      );
    }
    return problems;
  }

  /** Settings can name a compressor, tokenizer or index that no plugin has. The brief then quietly goes without. */
  unknownNames(): Problem[] {
    const { ccl, tokens, lessons, search } = this.settings;
    const named = [
      ["ccl.compressor", "compressors", ccl.compressor],
      ["tokens.encoding", "tokenizers", tokens.encoding],
      ["lessons.extractor", "extractors", lessons.extractor],
      ["search.index", "indexes", search.index],
    ] as const;
    return named.flatMap(([key, kind, name]) => {
      const known = this.plugins.names(kind);
      return known.includes(name) ? [] : error(`${key} is "${name}", which no plugin has. Use ${known.join(" or ")}.`);
    });
  }

  folderProblems(): Problem[] {
    const { memoryDir, stateDir, mainRoot } = this.project;
    const problems = [memoryDir, stateDir, this.home.userDir, this.home.stateDir]
      .filter(existsSync)
      .flatMap((folder) => {
        try {
          accessSync(folder, constants.W_OK);
          return [];
        } catch (cause) {
          return error(`Nothing can be saved in ${messageOf(cause)}.`);
        }
      });
    if (git(mainRoot, ["ls-files", "--cached", "--others", "--exclude-standard", "--", ".cpr/private"])) {
      const mend = "Put `*` in .cpr/.gitignore, and run `git rm -r --cached .cpr/private` if it was added.";
      problems.push(warning(`Git sees .cpr/private/, which holds your conversations. ${mend}`));
    }
    return problems;
  }
}

export const settingsHealth: Provider<SettingsHealth> = provide(SettingsHealth, [
  project,
  home,
  approval,
  settings,
  plugins,
]);
