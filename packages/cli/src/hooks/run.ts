import { writeSync } from "node:fs";
import { text as readAll } from "node:stream/consumers";
import type { HookEvent, HookProtocol } from "@cpr-memory/core";
import { hooks } from "@cpr-memory/core/app/hooks/answer";
import { failed, onceApproved, redactedCause } from "@cpr-memory/core/app/hooks/off";
import { CprError, findHome } from "@cpr-memory/core/kit";
import { DisabledSessions, FailureLog, isDisabled, PluginHost, plugins, unattended } from "@cpr-memory/core/workspace";
import { BUILT_IN_PLUGINS, open } from "../built-in-plugins.ts";

/** Whatever a plugin or a disk does, the agent waits no longer than this. */
const DEADLINE_MS = 8000;

/** A built-in agent says where the project is. Any other comes from the plugins of the current folder. */
async function protocolOf(agent: string): Promise<HookProtocol> {
  const builtIn = new PluginHost(BUILT_IN_PLUGINS);
  const host = builtIn.names("agents").includes(agent)
    ? builtIn
    : (await open(".", unattended(process.env))).get(plugins);
  const { hooks } = await host.get("agents", agent);
  if (!hooks) throw new CprError(`The agent "${agent}" has no hooks.`);
  return hooks;
}

/** Answers one hook. It exits 0 whatever happens, and in a folder that is not approved it changes nothing. */
export async function runHook(agent: string): Promise<void> {
  let event: HookEvent | undefined;
  let protocol: HookProtocol | undefined;
  let answered = false;
  let cause = "something ended the start hook early";

  // However the process ends, even by a plugin's own `process.exit`, a start that gave no answer says why.
  process.on("exit", () => {
    process.exitCode = 0;
    if (answered || event?.type !== "session-start" || !protocol || !onceApproved(event.cwd)) return;
    writeSync(1, protocol.reply(event, failed(cause)));
  });
  let givingUp = false;
  const giveUp = async (error: unknown): Promise<never> => {
    // A second failure may come from reporting the first.
    const known = givingUp ? undefined : onceApproved(event?.cwd ?? ".");
    givingUp = true;
    if (known) {
      new FailureLog(known.stateDir, () => new Date()).add(event?.type ?? "reading the payload", error);
      if (event?.type === "session-start") cause = await redactedCause(error).catch(() => cause);
    }
    process.exit(0);
  };
  process.on("uncaughtException", giveUp);
  // The first use of `performance` loads a dozen of Node's modules.
  const giveUpAt = (ms: number): unknown =>
    setTimeout(() => giveUp(new Error(`the hook took over ${ms / 1000} s and gave up`)), ms - process.uptime() * 1000);
  giveUpAt(DEADLINE_MS);
  try {
    protocol = await protocolOf(agent);
    const payload = await readAll(process.stdin);
    event = protocol.parse(payload, process.env);
    if (event && isDisabled(process.env)) {
      answered = true;
      new DisabledSessions(findHome(process.env)).add(event.sessionId);
      process.exit(0);
    }
    const deadline = event && protocol.deadlines?.[event.type];
    // Just before the agent would end it, so that the failure is logged.
    if (deadline) giveUpAt(deadline * 0.9);
    const workspace = event && (await open(event.cwd, unattended(process.env)));
    const text = event && (await workspace?.get(hooks).answer({ agent, protocol, event, payload }));
    const reply = event && text ? protocol.reply(event, text) : "";
    answered = true;
    if (reply) await new Promise((sent) => process.stdout.write(reply, sent));
  } catch (error) {
    await giveUp(error);
  }
  process.exit(0);
}
