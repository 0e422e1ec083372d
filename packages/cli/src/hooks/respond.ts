import type { Environment, HookProtocol } from "@cpr-memory/core";
import { type HookCall, hooks } from "@cpr-memory/core/app/hooks/answer";
import { onceApproved } from "@cpr-memory/core/app/hooks/off";
import { CprError, findHome } from "@cpr-memory/core/kit";
import {
  DisabledSessions,
  FailureLog,
  isDisabled,
  PluginHost,
  plugins,
  staysLight,
  unattended,
} from "@cpr-memory/core/workspace";
import { BUILT_IN_PLUGINS, open } from "../built-in-plugins.ts";

/** Whatever a plugin or a disk does, the agent waits no longer than this. */
export const DEADLINE_MS = 8000;

export const tooLate = (ms: number): Error => new Error(`the hook took over ${ms / 1000} s and gave up`);

/** A built-in agent says where the project is. Any other comes from the plugins of `dir`. */
export async function protocolOf(agent: string, dir: string, env: Environment): Promise<HookProtocol> {
  const builtIn = new PluginHost(BUILT_IN_PLUGINS);
  const host = builtIn.names("agents").includes(agent) ? builtIn : (await open(dir, unattended(env))).get(plugins);
  const { hooks } = await host.get("agents", agent);
  if (!hooks) throw new CprError(`The agent "${agent}" has no hooks.`);
  return hooks;
}

/**
 * The reply to one event, whether a command or the MCP server was given it. The project is opened anew each time, so a
 * process that lives on has no setting, approval or branch that could go stale. With `light`, it may throw `TooHeavy`.
 */
export async function respond(call: HookCall, env: Environment, { light = false } = {}): Promise<string> {
  const { event, protocol } = call;
  if (isDisabled(env)) {
    new DisabledSessions(findHome(env)).add(event.sessionId);
    return "";
  }
  const workspace = await open(event.cwd, unattended(env));
  const text = await workspace.set(staysLight, light).get(hooks).answer(call);
  return text ? protocol.reply(event, text) : "";
}

/** False if `cwd` is in no project of this user's, where nothing may be written. */
export function logFailure(cwd: string, during: string, error: unknown): boolean {
  const known = onceApproved(cwd);
  if (known) new FailureLog(known.stateDir, () => new Date()).add(during, error);
  return known !== undefined;
}
