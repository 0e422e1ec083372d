import type { HookEvent } from "@cpr-memory/core";
import { type Fields, fields, HOOK_TOOL, text } from "@cpr-memory/core/kit";
import { TooHeavy } from "@cpr-memory/core/workspace";
import { DEADLINE_MS, logFailure, protocolOf, respond, tooLate } from "../hooks/respond.ts";
import { byCommand } from "./by-command.ts";
import type { Client } from "./client.ts";
import { keepHeapSmall } from "./heap.ts";

/** Whoever calls the tool can be reminded of things, and cannot have a transcript of their choice captured. */
const REMINDERS: readonly HookEvent["type"][] = ["prompt", "before-action", "action-failed", "subagent-start"];

/**
 * The tool is in no list, so a client does not let its model call it. Should one do so, it marks the call as the
 * model's, which is then one to an unknown tool.
 */
export function isHookCall({ method, id }: Fields, params: Fields): boolean {
  const isModels = fields(params._meta)["claudecode/toolUseId"] !== undefined;
  return method === "tools/call" && id !== undefined && params.name === HOOK_TOOL && !isModels;
}

/** What `cpr hook AGENT` would print for this payload. Like that, it never fails: a client would show it to the user. */
async function replyTo(input: Fields, dir: string, client: Client): Promise<string> {
  let event: HookEvent | undefined;
  let timer: NodeJS.Timeout | undefined;
  const answer = async (): Promise<string> => {
    const env = await client.environment();
    const [agent, payload] = [text(input.agent), JSON.stringify(fields(input.payload))];
    const protocol = await protocolOf(agent, dir, env);
    event = protocol.parse(payload, env);
    if (!event || event.alongside?.length || !REMINDERS.includes(event.type)) return "";
    await client.answering(event.sessionId);
    return respond({ agent, protocol, event, payload }, env, { light: true }).catch((error) =>
      error instanceof TooHeavy ? byCommand(agent, payload, dir, env) : Promise.reject(error),
    );
  };
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(tooLate(DEADLINE_MS)), DEADLINE_MS);
  });
  try {
    return await Promise.race([answer(), late]);
  } catch (error) {
    logFailure(event?.cwd ?? dir, event?.type ?? "reading the payload", error);
    return "";
  } finally {
    clearTimeout(timer);
  }
}

/** The tool's result, in a form that every version of the protocol takes. */
export async function callHook(params: Fields, dir: string, client: Client): Promise<object> {
  const reply = await replyTo(fields(params.arguments), dir, client);
  keepHeapSmall();
  return { resultType: "complete", content: reply ? [{ type: "text", text: reply }] : [] };
}
