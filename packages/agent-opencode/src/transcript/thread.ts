import { type Fields, fields, text } from "@cpr-memory/core/kit";
import { type Message, millis, type Position, type Store } from "../stores/store.ts";

/** How far one session's own messages have been read. */
export interface ThreadCursor {
  message: Position;
  /** How many of that message's parts. */
  parts: number;
}

export const startOfThread = (): ThreadCursor => ({ message: [0, ""], parts: 0 });

export interface Step {
  message: Message;
  /** Undefined if it is damaged. */
  part: Fields | undefined;
  time: number;
  /** False for a part that is still being written, or that a killed client left so. */
  ended: boolean;
}

function timing(part: Fields): { ended: boolean; end: unknown } {
  const { status, time = part.time } = fields(part.state);
  const { start, end } = fields(time);
  if (part.type === "tool") return { ended: status !== "pending" && status !== "running", end };
  return { ended: part.type !== "text" || start === undefined || end !== undefined, end };
}

/** The client writes one reply at a time, so a later one means that this will never be finished. */
function isOver(store: Store, sessionId: string, { id, time, data }: Message): boolean {
  if (fields(data?.time).completed || data?.error) return true;
  for (const later of store.messages(sessionId, [time, id])) {
    if (later.id !== id && later.data?.role === "assistant") return true;
  }
  return false;
}

/**
 * The parts that are new, in order, up to the messages of the time `until`. The client changes rows in place, so the
 * cursor stops before the first part that may still change, which is the last one given.
 */
export function* stepsOf(store: Store, sessionId: string, at: ThreadCursor, until: number): Generator<Step> {
  for (const message of store.messages(sessionId, at.message)) {
    if (message.time > until) return;
    if (message.id !== at.message[1]) Object.assign(at, { message: [message.time, message.id], parts: 0 });
    const isReply = message.data?.role === "assistant";
    for (const data of message.parts.slice(at.parts)) {
      const part = message.data && data;
      const { ended, end } = part && isReply ? timing(part) : { ended: true, end: undefined };
      yield { message, part, time: millis(end) || message.time, ended };
      if (!ended && !isOver(store, sessionId, message)) return;
      at.parts++;
    }
    // More parts may come, and a prompt that waits its turn may already stand behind them.
    if (isReply && !isOver(store, sessionId, message)) return;
  }
}

/** The session of the sub-agent that a part started. */
export function subagentOf(part: Fields): string {
  return part.tool === "task" ? text(fields(fields(part.state).metadata).sessionId) : "";
}
