import { existsSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { type Provider, provide } from "../../base/container.ts";
import { CprError, UsageError } from "../../base/errors.ts";
import { actionOf, applyChanges, type FileChange } from "../../base/files/changes.ts";
import { withLock } from "../../base/files/lock.ts";
import { approvedProjects, type Home } from "../../base/places/home.ts";
import { findProject, newConfigFile, type Project } from "../../base/places/project.ts";
import { AGENT_COMMANDS, type SetupPlan } from "../../ports/agent/setup.ts";
import { setApproval } from "../../workspace/config/approval.ts";
import { home, project } from "../../workspace/context.ts";
import { type Agents, agents } from "../../workspace/plugins/agents.ts";
import { type AgentToSetUp, setupsOf, setupTarget } from "./agent-setups.ts";
import { newProjectId, rememberProjectId } from "./project-id.ts";
import { startOfThisCpr } from "./start-file.ts";

export interface SetupOptions {
  /** Names. With none, `install` takes the agents that it detects, and `uninstall` all. */
  agent?: string[];
  global?: boolean;
  statusline?: boolean;
  dryRun?: boolean;
}

/** A changed file, as it is shown and as `--json` prints it. */
export interface ShownChange {
  action: ReturnType<typeof actionOf>;
  path: string;
  about: string;
}

export interface Outcome {
  /** The titles of the agents concerned. */
  titles: string[];
  changes: ShownChange[];
  remarks: string[];
}

export interface Installed extends Outcome {
  /** False where only the user's settings were set up. */
  inProject: boolean;
  /** If the project had none. */
  newId: string | undefined;
  /** What the user has yet to approve in the agents themselves. */
  steps: string[];
}

/** Connects agents to cpr, and parts them again. It needs no settings, so that a wrong `.cprrc` does not stop `uninstall`. */
export class Installer {
  constructor(
    private readonly agents: Agents,
    private readonly project: Project,
    private readonly home: Home,
  ) {}

  async install({ agent, global, statusline, dryRun }: SetupOptions): Promise<Installed> {
    const { checkout, configFile, memoryDir } = this.project;
    // A `.cprrc` in, say, the home folder would claim every folder below it.
    const inProject = Boolean(!global || checkout || configFile);
    if (inProject && statSync(memoryDir, { throwIfNoEntry: false })?.isDirectory() === false) {
      throw new CprError(`${memoryDir} is a file, and cpr needs that name for its folder. Move it and try again.`);
    }
    const chosen = agent ? await this.named(agent) : await setupsOf(this.agents, "detected");
    const newId = inProject && !configFile ? newProjectId(this.project, this.home) : undefined;
    const config: FileChange = {
      path: newConfigFile(this.project),
      before: undefined,
      after: `${JSON.stringify({ project: newId }, null, 2)}\n`,
      about: "the project's id; commit it",
    };
    const target = setupTarget(global ? "user" : "project", inProject ? this.project : undefined, this.home);
    const start = startOfThisCpr(target, this.home);
    const { launcher, ownCopy } = start;
    const wanted = { launcher, ownCopy, allowed: AGENT_COMMANDS, statusLine: Boolean(statusline) };
    const planners = chosen.map(({ setup }, index) => (): SetupPlan => {
      const { changes, remarks } = setup.install(target, wanted);
      const shared = index === 0 ? [...(newId ? [config] : []), ...start.changes()] : [];
      return { changes: [...shared, ...changes], remarks };
    });
    const plans = await this.carryOut(planners, dryRun);
    if (newId && !dryRun) rememberProjectId(this.project, newId, this.home);
    const consents = dryRun ? [] : await Promise.all(chosen.map(({ setup }) => setup.consents?.(target) ?? []));
    const steps = consents.flat().flatMap(({ step, given }) => (given ? [] : step));
    return { ...this.outcome(chosen, plans), inProject, newId, steps };
  }

  /** `withdrawn` says whether the project's approval went too. It stays while other agents are left. */
  async uninstall({ agent, global, dryRun }: SetupOptions): Promise<Outcome & { withdrawn: boolean }> {
    const chosen = agent ? await this.named(agent) : await setupsOf(this.agents, "all");
    const approved = Object.keys(approvedProjects(this.home));
    const neighbour = global ? undefined : this.neighbourAmong(approved);
    const target = setupTarget(global ? "user" : "project", this.project, this.home);
    const stay: SetupPlan = { changes: [], remarks: [`The hooks stay, since ${neighbour} uses them too.`] };
    // Last in, first out, for the files that agents share.
    const planners = chosen.toReversed().map(
      ({ setup }) =>
        () =>
          setup.uninstall(target),
    );
    const plans = neighbour ? [stay] : (await this.carryOut(planners, dryRun)).reverse();
    // Hooks in the user's settings or from the plugin would otherwise go on saving here.
    const withdrawn = !global && !agent && approved.includes(this.project.mainRoot);
    if (withdrawn && !dryRun) await setApproval(this.project, undefined, this.home);
    const changed = chosen.filter((_, index) => plans[index]?.changes.length);
    return { ...this.outcome(changed.length > 0 ? changed : chosen, plans), withdrawn };
  }

  private async named(names: string[]): Promise<AgentToSetUp[]> {
    const found = await Promise.all([...new Set(names)].map((name) => this.agents.get(name)));
    const without = found.find(({ agent }) => !agent.setup);
    if (without) throw new UsageError(`cpr cannot set up ${without.title}: its plugin does not say how.`);
    return setupsOf(this.agents, found);
  }

  /** Projects in one repository share its hooks. */
  private neighbourAmong(approved: string[]): string | undefined {
    const { mainRoot, checkout } = this.project;
    return approved.find((root) => {
      const other = checkout && root !== mainRoot && existsSync(root) ? findProject(root, this.home) : undefined;
      return other?.configFile && other.mainRoot === root && other.checkout?.mainRoot === checkout?.mainRoot;
    });
  }

  /**
   * All plan first, so that one agent's damaged settings stop the work before anything is written. Agents share files,
   * such as git's exclude list, so each then plans again on what the last has left. All projects share the lock.
   */
  private async carryOut(planners: (() => SetupPlan)[], dryRun: boolean | undefined): Promise<SetupPlan[]> {
    const foreseen = planners.map((plan) => plan());
    if (dryRun) return foreseen;
    return withLock(join(this.home.stateDir, "setup.lock"), () =>
      planners.map((plan) => {
        const planned = plan();
        applyChanges(planned.changes);
        return planned;
      }),
    );
  }

  private outcome(chosen: AgentToSetUp[], plans: SetupPlan[]): Outcome {
    const { root } = this.project;
    const changes = plans
      .flatMap((plan) => plan.changes)
      .flatMap((change) => {
        const inside = change.path.startsWith(root + sep);
        const path = inside ? change.path.slice(root.length + 1).replaceAll(sep, "/") : change.path;
        return change.about ? { action: actionOf(change), path, about: change.about } : [];
      });
    return { titles: chosen.map(({ title }) => title), changes, remarks: plans.flatMap(({ remarks }) => remarks) };
  }
}

export const installer: Provider<Installer> = provide(Installer, [agents, project, home]);
