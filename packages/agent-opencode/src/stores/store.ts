import { type Fields, fields, list, text } from "@cpr-memory/core/kit";

export interface Session {
  id: string;
  directory: string;
  title: string;
  created: number;
  updated: number;
  /** The message from which `/undo` has taken the session back, until the next prompt deletes it and the later ones. */
  undoneFrom: string | undefined;
  /** Whether `opencode run` started it. */
  unattended: boolean;
}

/** A store may give this in place of a part that has ended and says nothing about the work. */
export const SILENT_PART: Fields = { type: "step-start" };

/** A message's place in its session. Ids alone do not sort: the clock in them wraps every 26 months. */
export type Position = [time: number, id: string];

export interface Message {
  id: string;
  time: number;
  /** This, or a part, is undefined if it is not JSON. */
  data: Fields | undefined;
  parts: (Fields | undefined)[];
}

/** Sessions, in one of the forms in which the client keeps them. */
export interface Store {
  session(id: string): Session | undefined;
  /** In order, from this position on. */
  messages(sessionId: string, from: Position): Iterable<Message>;
  /** When a message was created, or undefined if it is gone. */
  timeOf(sessionId: string, messageId: string): number | undefined;
  /** The session that a fork copied a message of this time from, if it is still there. */
  origin?(time: number): string | undefined;
}

/** The store that the client itself writes to, with the sessions of every project. */
export interface ClientStore extends Store {
  /** Those that a person started, without the sub-agents'. It may leave out those that were there at `since`. */
  list(since?: number): Pick<Session, "id" | "directory">[];
  /** Changes whenever the session or one of its sub-agents has more to read. */
  signature(id: string): string;
}

/** Milliseconds since 1970, or 0. */
export function millis(value: unknown): number {
  return typeof value === "number" && value > 0 && value < 253_402_300_800_000 ? value : 0;
}

/** `opencode run` has nobody to ask, so it gives its session rules that forbid the tools which would. */
export function isUnattended(rules: unknown): boolean {
  const denied = list(rules).flatMap(({ permission, action }) => (action === "deny" ? text(permission) : []));
  return denied.includes("question") && denied.includes("plan_exit");
}

/** A session from the client's JSON for it. */
export function sessionFrom(info: Fields): Session {
  const { created, updated } = fields(info.time);
  return {
    id: text(info.id),
    directory: text(info.directory),
    title: text(info.title),
    created: millis(created),
    updated: millis(updated),
    undoneFrom: text(fields(info.revert).messageID) || undefined,
    unattended: isUnattended(info.permission),
  };
}

export function messageFrom(info: Fields, parts: Fields[]): Message {
  return { id: text(info.id), time: millis(fields(info.time).created), data: info, parts };
}

/** `Store.messages` for those that are all in memory. */
export function inOrder(messages: Message[], [time, id]: Position): Message[] {
  return messages
    .filter((message) => message.time > time || (message.time === time && message.id >= id))
    .sort((a, b) => a.time - b.time || (a.id < b.id ? -1 : 1));
}
