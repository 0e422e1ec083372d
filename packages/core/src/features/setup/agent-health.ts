import { type Provider, provide } from "../../base/container.ts";
import { isExpected, messageOf } from "../../base/errors.ts";
import type { Home } from "../../base/places/home.ts";
import type { Project } from "../../base/places/project.ts";
import { error, type Inspection, type Problem, warning } from "../../ports/agent/setup.ts";
import { home, project } from "../../workspace/context.ts";
import { type Agents, agents, type NamedAgent } from "../../workspace/plugins/agents.ts";
import { setupTarget } from "./agent-setups.ts";

export interface AgentFindings {
  /** Where each agent that is set up has its hooks, or only its MCP server. */
  installed: { title: string; hooks: Inspection["hooks"]; mcpOnly: boolean }[];
  problems: Problem[];
  /** The agents that the user has and that are not set up, which may be what they want. */
  leftOut: Problem[];
}

/** A failure that the user can mend is a finding like any other. */
export function asProblem(cause: unknown): Problem {
  if (!isExpected(cause)) throw cause;
  return error(messageOf(cause));
}

/** Whether the agents are connected to cpr. Like the installer, it needs no settings. */
export class AgentHealth {
  constructor(
    private readonly agents: Agents,
    private readonly project: Project,
    private readonly home: Home,
  ) {}

  /**
   * An agent that the user has and did not set up is no fault while another is set up. With none, the ones that `cpr init`
   * would take say what is missing.
   */
  async inspect(): Promise<AgentFindings> {
    const { agents, project, home } = this;
    const failures: Problem[] = [];
    const attempt = async <T>(work: () => Promise<T>): Promise<T | undefined> =>
      work().catch((cause) => void failures.push(asProblem(cause)));
    const inspect = async ({ agent }: NamedAgent): Promise<Inspection | undefined> => {
      const setup = await agent.setup?.(agents.env);
      if (!setup) return undefined;
      const { hooks, problems } = setup.inspect(project, setupTarget("project", project, home).receiptsDir);
      const target = setupTarget(hooks.includes("project") ? "project" : "user", project, home);
      const consents = hooks.length > 0 ? ((await setup.consents?.(target)) ?? []) : [];
      return {
        hooks,
        problems: [...problems, ...consents.flatMap(({ step, given }) => (given === false ? error(step) : []))],
      };
    };

    const found: (NamedAgent & Inspection)[] = [];
    for (const each of await agents.all()) {
      const inspection = await attempt(() => inspect(each));
      if (inspection) found.push({ ...each, ...inspection });
    }
    const installed = found.filter(({ hooks }) => hooks.length > 0);
    const expected = installed.length > 0 ? installed : await attempt(() => agents.detected(({ setup }) => setup));
    const speaking = found.filter(({ name }) => expected?.some((each) => each.name === name));
    const others = found.filter((each) => !speaking.includes(each) && each.agent.detect?.(agents.env));
    return {
      leftOut: others.map(({ name, title }) =>
        warning(`${title} is on this machine, but has no memory here. To set it up, run \`cpr init --agent ${name}\`.`),
      ),
      installed: installed.map(({ title, hooks, agent }) => ({ title, hooks, mcpOnly: !agent.hooks })),
      problems: [...failures, ...speaking.flatMap(({ problems }) => problems)],
    };
  }
}

export const agentHealth: Provider<AgentHealth> = provide(AgentHealth, [agents, project, home]);
