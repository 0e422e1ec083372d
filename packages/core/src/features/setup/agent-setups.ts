import { join } from "node:path";
import type { Home } from "../../base/places/home.ts";
import type { Project } from "../../base/places/project.ts";
import type { AgentSetup, SetupTarget } from "../../ports/agent/setup.ts";
import type { Agents, NamedAgent } from "../../workspace/plugins/agents.ts";

export interface AgentToSetUp {
  title: string;
  setup: AgentSetup;
}

export function setupTarget(scope: SetupTarget["scope"], project: Project | undefined, home: Home): SetupTarget {
  return { scope, project, receiptsDir: join(home.stateDir, "installed") };
}

/** Those of `which` that can be set up. */
export async function setupsOf(agents: Agents, which: "all" | "detected" | NamedAgent[]): Promise<AgentToSetUp[]> {
  const wanted =
    which === "detected" ? await agents.detected(({ setup }) => setup) : which === "all" ? await agents.all() : which;
  const found: AgentToSetUp[] = [];
  for (const { title, agent } of wanted) if (agent.setup) found.push({ title, setup: await agent.setup(agents.env) });
  return found;
}
