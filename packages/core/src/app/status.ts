import { type Provider, provide } from "../base/container.ts";
import { timestamp, toMinute } from "../base/time.ts";
import { counted } from "../base/wording.ts";
import { type AgentFindings, type AgentHealth, agentHealth } from "../features/setup/agent-health.ts";
import { type MemoryHealth, memoryHealth } from "../features/setup/memory-health.ts";
import { type SettingsHealth, settingsHealth } from "../features/setup/settings-health.ts";
import { syncProblems } from "../features/sync/status/notices.ts";
import { type SpaceState, type SyncState, syncState } from "../features/sync/status/state.ts";
import type { SchemaRegistry } from "../model/documents/registry.ts";
import { type Inspection, type Problem, warning } from "../ports/agent/setup.ts";
import { schemas } from "../workspace/memory/documents.ts";
import { type EventLog, events } from "../workspace/memory/event-log.ts";
import { files, type MemoryFiles } from "../workspace/memory/files.ts";
import { type SessionCatalog, sessionCatalog } from "../workspace/memory/session-catalog.ts";
import { type FailureLog, failures, type HookFailure } from "../workspace/state/failure-log.ts";
import { type FullBrief, fullBrief } from "./brief.ts";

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

export interface Examined {
  status: Status;
  installed: AgentFindings["installed"];
  /** The same problems as the status has, by what they concern. */
  areas: Partial<Record<Area, Problem[]>>;
}

function failureProblems(recent: HookFailure[], log: string): Problem[] {
  const last = recent.at(-1);
  if (!last) return [];
  const count = `${counted(recent.length, "hook failure")} in the last week, listed in ${log}.`;
  return [warning(`${count} The last, at ${toMinute(last.time)} during ${last.during}: ${last.message}`)];
}

/** Looks at everything that needs no network. */
export class Examiner {
  constructor(
    private readonly settings: SettingsHealth,
    private readonly agents: AgentHealth,
    private readonly files: MemoryFiles,
    private readonly schemas: SchemaRegistry,
    private readonly catalog: SessionCatalog,
    private readonly events: EventLog,
    private readonly failures: FailureLog,
    private readonly sync: SyncState,
    private readonly brief: FullBrief,
  ) {}

  async examine(thorough: boolean): Promise<Examined> {
    const { installed, leftOut, ...found } = await this.agents.inspect();
    const problems = [...found.problems, ...(thorough ? leftOut : [])];
    const status: Status = {
      ...this.settings.summary,
      hooks: [...new Set(installed.flatMap(({ hooks, mcpOnly }) => (mcpOnly ? [] : hooks)))],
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
    const areas: Examined["areas"] = { settings: this.settings.problems(), hooks: problems };

    if (this.settings.hasMemory()) {
      const health = await memoryHealth(this.files, this.schemas, thorough);
      const hookFailures = this.failures.recent();
      const [last] = this.catalog.recent({ limit: 1 });
      Object.assign(status, health, {
        sessions: this.catalog.count(),
        lastSession: last?.lastActivity ? timestamp(new Date(last.lastActivity)) : null,
        compactions: this.events.recent({ spaces: ["private"], where: ({ action }) => action === "compaction" }).length,
        hookFailures,
        sync: this.sync.spaces(),
      });
      areas.hooks = [...problems, ...failureProblems(hookFailures, this.failures.path)];
      areas.memory = [...health.problems, ...(await this.brief.overflow()).map((message) => warning(message))];
      // A lapsed approval is reported with the settings.
      const isNew = ({ message }: Problem): boolean => !health.problems.some((each) => each.message === message);
      areas.sync = status.approved ? syncProblems(status.sync).filter(isNew) : [];
    }
    return { status: { ...status, problems: Object.values(areas).flat() }, installed, areas };
  }
}

export const examiner: Provider<Examiner> = provide(Examiner, [
  settingsHealth,
  agentHealth,
  files,
  schemas,
  sessionCatalog,
  events,
  failures,
  syncState,
  fullBrief,
]);
