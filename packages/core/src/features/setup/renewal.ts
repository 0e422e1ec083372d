import { join } from "node:path";
import { type Provider, provide } from "../../base/container.ts";
import { applyChanges } from "../../base/files/changes.ts";
import { withLock } from "../../base/files/lock.ts";
import { realPath } from "../../base/files/paths.ts";
import { fingerprint } from "../../base/files/read.ts";
import type { Home } from "../../base/places/home.ts";
import type { Project } from "../../base/places/project.ts";
import { scriptOf } from "../../ports/agent/kit/launcher.ts";
import type { AgentSetup, ServerReport, SetupTarget } from "../../ports/agent/setup.ts";
import type { Approval } from "../../workspace/config/approval.ts";
import { approval, home, project } from "../../workspace/context.ts";
import { type Agents, agents, type NamedAgent } from "../../workspace/plugins/agents.ts";
import { COMMAND } from "../../workspace/state/background.ts";
import { type FailureLog, failures } from "../../workspace/state/failure-log.ts";
import { setupTarget } from "./agent-setups.ts";
import { renewStartFiles, startOfThisCpr } from "./start-file.ts";

/** Keeps what `cpr init` once wrote in step with cpr and with the agent, so that nobody has to run it again. */
export class Renewal {
  constructor(
    private readonly agents: Agents,
    private readonly project: Project,
    private readonly approval: Approval,
    private readonly home: Home,
    private readonly failures: FailureLog,
  ) {}

  /** A failure is logged once, and not tried again until the next upgrade: `cpr doctor` names what is left to do. */
  async afterUpgrade(): Promise<void> {
    renewStartFiles(this.home);
    for (const agent of await this.agents.all()) await this.renewAgent(agent);
  }

  async follow(agent: string, server: ServerReport): Promise<void> {
    await this.renewAgent(await this.agents.get(agent), server);
  }

  private async renewAgent({ agent, title }: NamedAgent, server?: ServerReport): Promise<void> {
    try {
      const setup = await agent.setup?.(this.agents.env);
      if (setup?.renew) await this.renew(setup, server);
    } catch (error) {
      if (this.approval.approved) this.failures.add(`updating the hooks of ${title}`, error);
    }
  }

  /** The user's own settings are theirs wherever a session runs. A folder's are left alone until it is approved. */
  private async renew(setup: AgentSetup, server?: ServerReport): Promise<void> {
    const targets = [setupTarget("user", undefined, this.home)];
    if (this.approval.approved) targets.push(setupTarget("project", this.project, this.home));
    for (const target of targets) {
      const plan = this.planner(setup, target, server);
      if (plan().length > 0) await withLock(join(this.home.stateDir, "setup.lock"), () => applyChanges(plan()));
    }
  }

  /** Another copy of cpr, such as one that is run once to try it, must not take an installation over. */
  private planner(setup: AgentSetup, target: SetupTarget, server: ServerReport | undefined) {
    const isThisCpr = (launcher: readonly string[]): boolean => realPath(scriptOf(launcher)) === realPath(COMMAND);
    const { launcher, changes } = startOfThisCpr(target, this.home);
    const isFree = isThisCpr(launcher) || fingerprint(scriptOf(launcher)) === "absent";
    return () => {
      const plan = isFree ? setup.renew?.(target, { launcher, isThisCpr, server }) : undefined;
      return plan ? [...changes(), ...plan.changes] : [];
    };
  }
}

export const renewal: Provider<Renewal> = provide(Renewal, [agents, project, approval, home, failures]);
