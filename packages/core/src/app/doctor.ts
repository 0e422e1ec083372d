import { type Provider, provide } from "../base/container.ts";
import { findHome } from "../base/places/home.ts";
import { findProject } from "../base/places/project.ts";
import { type TranscriptHealth, transcriptHealth } from "../features/capture/transcript-health.ts";
import { type MemorySearch, memorySearch } from "../features/search/memory-search.ts";
import { AgentHealth, asProblem } from "../features/setup/agent-health.ts";
import { type SettingsHealth, settingsHealth } from "../features/setup/settings-health.ts";
import { type Losses, losses } from "../features/sync/remote/losses.ts";
import { type Remotes, remotes } from "../features/sync/remote/remotes.ts";
import { type Routes, routes } from "../features/sync/routes.ts";
import { error, type Problem, warning } from "../ports/agent/setup.ts";
import type { Agents } from "../workspace/plugins/agents.ts";
import { type Area, type Examiner, examiner } from "./status.ts";

export interface Check {
  name: Area;
  problems: Problem[];
}

/** All that `cpr status` looks at, and what is too slow for it. One fault does not hide the others. */
export class Doctor {
  constructor(
    private readonly examiner: Examiner,
    private readonly settings: SettingsHealth,
    private readonly transcripts: TranscriptHealth,
    private readonly routes: Routes,
    private readonly remotes: Remotes,
    private readonly losses: Losses,
    private readonly search: MemorySearch,
  ) {}

  async check(): Promise<Check[]> {
    const { areas } = await this.examiner.examine(true);
    if (this.settings.hasMemory()) {
      areas.settings?.push(...this.settings.unknownNames());
      areas.hooks?.push(...(await this.transcripts.problems()));
      areas.memory?.push(...this.settings.folderProblems());
      const noSearch = await this.search.whyUnavailable();
      if (noSearch) areas.memory?.push(error(noSearch));
      areas.sync?.push(...(await this.remoteProblems()));
    }
    return Object.entries(areas).map(([name, problems]) => ({ name: name as Area, problems }));
  }

  private async remoteProblems(): Promise<Problem[]> {
    // An address that is not valid has paused sync, which says so.
    if (typeof this.routes.orProblem() === "string") return [];
    const checks = await this.remotes.check();
    const lost = await this.losses.warnings(checks.flatMap((check) => (check.error ? [] : check.remote)));
    return [
      ...checks.flatMap((check) => [...(check.error ? [error(check.error)] : []), ...check.warnings.map(warning)]),
      ...lost.map(warning),
    ];
  }
}

export const doctor: Provider<Doctor> = provide(Doctor, [
  examiner,
  settingsHealth,
  transcriptHealth,
  routes,
  remotes,
  losses,
  memorySearch,
]);

/** What can be checked in a folder whose workspace did not open, for this `cause`. */
export async function checkUnopened(cause: unknown, agents: Agents, cwd: string): Promise<Check[]> {
  const settings = [asProblem(cause)];
  const { problems } = await new AgentHealth(agents, findProject(cwd), findHome(agents.env)).inspect();
  return [
    { name: "settings", problems: settings },
    { name: "hooks", problems },
  ];
}
