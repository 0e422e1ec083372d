import { writeSync } from "node:fs";
import { text as readAll } from "node:stream/consumers";
import type { HookEvent, HookProtocol } from "@cpr-memory/core";
import { failed, onceApproved, redactedCause } from "@cpr-memory/core/app/hooks/off";
import { isDisabled } from "@cpr-memory/core/workspace";
import { DEADLINE_MS, logFailure, protocolOf, respond, tooLate } from "./respond.ts";

/** Answers one hook. It exits 0 whatever happens, and in a folder that is not approved it changes nothing. */
export async function runHook(agent: string): Promise<void> {
  let event: HookEvent | undefined;
  let protocol: HookProtocol | undefined;
  let answered = isDisabled(process.env);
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
    if (givingUp) process.exit(0);
    givingUp = true;
    if (logFailure(event?.cwd ?? ".", event?.type ?? "reading the payload", error) && event?.type === "session-start")
      cause = await redactedCause(error).catch(() => cause);
    process.exit(0);
  };
  process.on("uncaughtException", giveUp);
  // The first use of `performance` loads a dozen of Node's modules.
  const giveUpAt = (ms: number): unknown => setTimeout(() => giveUp(tooLate(ms)), ms - process.uptime() * 1000);
  giveUpAt(DEADLINE_MS);
  try {
    protocol = await protocolOf(agent, ".", process.env);
    const payload = await readAll(process.stdin);
    event = protocol.parse(payload, process.env);
    if (!event) process.exit(0);
    const deadline = protocol.deadlines?.[event.type];
    // Just before the agent would end it, so that the failure is logged.
    if (deadline) giveUpAt(deadline * 0.9);
    const reply = await respond({ agent, protocol, event, payload }, process.env);
    answered = true;
    if (reply) await new Promise((sent) => process.stdout.write(reply, sent));
    if (event.standsIn) await (await import("./way.ts")).withoutServer(agent, protocol, event, process.env);
  } catch (error) {
    await giveUp(error);
  }
  process.exit(0);
}
