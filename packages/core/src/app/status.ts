import { existsSync } from "node:fs";
import { isExpected, messageOf } from "../base/errors.ts";
import type { Environment } from "../base/places/home.ts";
import type { Project } from "../base/places/project.ts";
import { timestamp, toMinute } from "../base/time.ts";
import { counted } from "../base/wording.ts";
import { type MemoryHealth, memoryHealth } from "../features/setup/health.ts";
import { newProjectId } from "../features/setup/project-id.ts";
import { agentSetup } from "../features/setup/wiring.ts";
import { syncProblems } from "../features/sync/wiring-notices.ts";
import { type SpaceState, syncState } from "../features/sync/wiring-state.ts";
import type { Inspection } from "../ports/agent/setup.ts";
import { error, type Problem, warning } from "../ports/agent/setup.ts";
import { approval, environment, home, plugins, project, settings } from "../workspace/context.ts";
import { schemas } from "../workspace/memory/documents.ts";
import { events } from "../workspace/memory/event-log.ts";
import { files } from "../workspace/memory/files.ts";
import { sessionCatalog } from "../workspace/memory/session-catalog.ts";
import type { Workspace } from "../workspace/open.ts";
import type { HookFailure } from "../workspace/state/failure-log.ts";
import { failures } from "../workspace/state/failure-log.ts";

/** What `cpr status --json` prints. */
export interface Status extends MemoryHealth {
  root: string;
  project: string | null;
  approved: boolean;
  hooks: Inspection["hooks"];
  sessions: number;
  lastSession: string | null;
  compactions: number;
  /** Those of the last week. */
  hookFailures: HookFailure[];
  sync: SpaceState[];
}

export type Area = "settings" | "hooks" | "memory" | "sync";

/** A failure that the user can mend is a finding like any other. */
export function asProblem(cause: unknown): Problem {
  if (!isExpected(cause)) throw cause;
  return error(messageOf(cause));
}

export async function inspectAgent(found: Project, env: Environment): Promise<Inspection> {
  try {
    return (await agentSetup(env)).inspect(found);
  } catch (cause) {
    return { hooks: [], problems: [asProblem(cause)] };
  }
}

/** Whether this user has set the folder up, even if the approval has lapsed since. Nothing else is read. */
export function hasMemory({ use }: Workspace): boolean {
  const state = use(approval);
  return (state.approved || state.changed.length > 0) && existsSync(use(project).stateDir);
}

function settingsProblems(workspace: Workspace): Problem[] {
  const { use } = workspace;
  const state = use(approval);
  if (!state.approved) return [error(state.reason)];
  const problems = use(plugins).problems.map(error);
  if (!hasMemory(workspace)) {
    problems.push(error(`${use(project).stateDir} is gone, so hooks do nothing here. Run \`cpr init\`.`));
  }
  if (!use(settings).project) {
    const id = newProjectId(use(project), use(home));
    problems.push(error(`.cprrc has no project id, which sync needs. Add "project": "${id}", then run \`cpr trust\`.`));
  }
  return problems;
}

function failureProblems(recent: HookFailure[], log: string): Problem[] {
  const last = recent.at(-1);
  if (!last) return [];
  const count = `${counted(recent.length, "hook failure")} in the last week, listed in ${log}.`;
  return [warning(`${count} The last, at ${toMinute(last.time)} during ${last.during}: ${last.message}`)];
}

/** Looks at everything that needs no network. `areas` has the same problems as the status, by what they concern. */
export async function examine(
  workspace: Workspace,
  thorough: boolean,
): Promise<{ status: Status; areas: Partial<Record<Area, Problem[]>> }> {
  const { use } = workspace;
  const agent = await inspectAgent(use(project), use(environment));
  const status: Status = {
    root: use(project).mainRoot,
    project: use(settings).project ?? null,
    approved: use(approval).approved,
    hooks: agent.hooks,
    sessions: 0,
    lastSession: null,
    compactions: 0,
    openTasks: 0,
    workingTokens: 0,
    conflicts: [],
    hookFailures: [],
    sync: [],
    problems: [],
  };
  const areas: Partial<Record<Area, Problem[]>> = { settings: settingsProblems(workspace), hooks: agent.problems };

  if (hasMemory(workspace)) {
    const health = memoryHealth(use(files), use(schemas), thorough);
    const hookFailures = use(failures).recent();
    const [last] = use(sessionCatalog).recent({ limit: 1 });
    Object.assign(status, health, {
      sessions: use(sessionCatalog).count(),
      lastSession: last?.lastActivity ? timestamp(new Date(last.lastActivity)) : null,
      compactions: use(events).recent({ spaces: ["private"], where: ({ action }) => action === "compaction" }).length,
      hookFailures,
      sync: syncState(workspace),
    });
    areas.hooks = [...agent.problems, ...failureProblems(hookFailures, use(failures).path)];
    areas.memory = health.problems;
    // A lapsed approval is reported with the settings.
    const isNew = ({ message }: Problem): boolean => !health.problems.some((each) => each.message === message);
    areas.sync = status.approved ? syncProblems(status.sync).filter(isNew) : [];
  }
  return { status: { ...status, problems: Object.values(areas).flat() }, areas };
}
