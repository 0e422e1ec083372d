import { isExpected } from "@cpr-memory/core/kit";
import { Agents, agents, PluginHost } from "@cpr-memory/core/workspace";
import { BUILT_IN_PLUGINS, open } from "./built-in-plugins.ts";

export function builtInAgents(): Agents {
  return new Agents(new PluginHost(BUILT_IN_PLUGINS), process.env);
}

/** With those of this folder's plugins, for a command that must also work where `.cprrc` is wrong. */
export async function agentsHere(): Promise<Agents> {
  try {
    return (await open(process.cwd(), process.env)).get(agents);
  } catch (error) {
    if (!isExpected(error)) throw error;
    return builtInAgents();
  }
}
