import type { StatusInput } from "../../ports/agent/setup.ts";
import type { Agents } from "../../workspace/plugins/agents.ts";

/** What the named agent, or else the first that can, makes of a status line's input. A message if none can. */
export async function readStatusInput(
  agents: Agents,
  name: string | undefined,
  payload: string,
): Promise<StatusInput | string> {
  const titles: string[] = [];
  for (const { title, agent } of name ? [await agents.get(name)] : await agents.all()) {
    const setup = await agent.setup?.(agents.env);
    if (!setup?.parseStatus) continue;
    titles.push(title);
    try {
      const input = setup.parseStatus(payload.trim() || "{}");
      if (input) return input;
    } catch {
      // It may be the next agent's.
    }
  }
  if (titles.length === 0) return `${name} has no status line.`;
  return `Standard input is not the JSON that ${titles.join(" or ")} gives a status line.`;
}
