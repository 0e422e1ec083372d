import type { Happening, SessionEvent } from "@cpr-memory/core";
import { checksum, type Fields, fields, text, timeOf } from "@cpr-memory/core/kit";
import { acknowledgesSummary, callsOf, isReply, reopens, textsOf } from "./messages.ts";
import { asksForBrief, sentText, shellRun, summaryText, typedText } from "./prompts.ts";
import { hasEnded, outcomeOf, type ToolPlace } from "./tools.ts";

/** How many prompts back a rewind is recognised, and how many replies and calls are known when written again. */
const REMEMBERED = 200;
/** The client's remarks to the user, which the model never saw. */
const REMARKS = new Set(["info", "warning", "error"]);

/** What reading on needs to know. Ids and texts are checksums. */
export interface Progress {
  time: number;
  turn: number;
  /** The latest prompts that were not taken back. */
  prompts: [turn: number, id: number, text: number][];
  /** The latest replies and ended calls. A message is written again, whole, each time that it changes. */
  seen: number[];
  /** Whether the record before opened the file anew, so that a summary may come next. */
  reopened?: boolean;
  /** Set while the client is writing its history again under new ids. */
  copying?: boolean;
  /** Whether the turn waits for the model. */
  unfinished?: boolean;
  /** Whether the turn's reply only repeats the brief. */
  echo?: boolean;
  branch?: string;
}

export function noProgress(): Progress {
  return { time: 0, turn: 0, prompts: [], seen: [] };
}

export interface Surroundings extends ToolPlace {
  /** True for a sub-agent, whose prompts are no person's. */
  side: boolean;
  branchAt(time: number): string | undefined;
}

/** Turns one conversation's records into events. The client's removals are never applied: that work was really done. */
export class Conversation {
  /** How many records were of no kind that is known. */
  unknown = 0;
  private placed = false;

  constructor(
    private readonly at: Progress,
    private readonly around: Surroundings,
  ) {}

  /** Whether only the next record can tell a prompt from a compaction's summary. */
  isUndecided(record: Fields): boolean {
    if (record.type !== "user" || this.around.side || this.at.copying) return false;
    const message = textsOf(record.content).join("");
    return !message.startsWith("<session_context>") && (this.at.reopened || message.includes("<state_snapshot>"));
  }

  /** `next` is the record that follows an undecided one. */
  read(record: Fields, next: Fields = {}): SessionEvent[] {
    const { at } = this;
    if (record.type === "user" && textsOf(record.content)[0]?.startsWith("<session_context>")) {
      // A history that is cut down or loaded from a checkpoint is written again from this first message on.
      if (at.turn > 0 && !at.reopened) at.copying = true;
      return [];
    }
    at.reopened = reopens(record) || undefined;
    if (record.$rewindTo !== undefined) return this.timed(this.rewind(checksum(text(record.$rewindTo))));
    if (record.$patch || at.reopened || fields(record.$set).messages) at.copying = undefined;
    if (record.$patch || record.$set || record.projectHash) {
      const title = text(fields(record.$set ?? record).summary);
      return this.timed(title && !this.around.side ? [{ type: "title", text: title }] : []);
    }
    if (record.type === "gemini") return isReply(record) ? this.reply(record) : [];
    if (record.type === "user") return this.around.side ? [] : this.user(record, next);
    if (!REMARKS.has(text(record.type))) this.unknown++;
    return [];
  }

  private timed(happenings: Happening[], record: Fields = {}): SessionEvent[] {
    if (happenings.length > 0) this.at.time = Math.max(this.at.time, timeOf(record));
    return happenings.map((happening) => ({ time: this.at.time, ...happening }));
  }

  private first(key: string): boolean {
    const { seen } = this.at;
    const sum = checksum(key);
    if (seen.lastIndexOf(sum) >= 0) return false;
    if (seen.push(sum) > REMEMBERED) seen.shift();
    return true;
  }

  private place(record: Fields): Happening[] {
    const { root, side, branchAt } = this.around;
    const branch = side ? undefined : branchAt(timeOf(record));
    if (side || (this.placed && branch === this.at.branch)) return [];
    this.placed = true;
    this.at.branch = branch;
    return [{ type: "place", cwd: root, branch }];
  }

  private reply(record: Fields): SessionEvent[] {
    const { at, around } = this;
    const id = text(record.id);
    const calls = callsOf(record);
    at.copying = undefined;
    at.unfinished = calls.some(({ status }) => status !== "cancelled") || undefined;
    const words = around.side || at.echo ? "" : textsOf(record.content).join("").trim();
    const events = words && this.first(id) ? this.timed([{ type: "reply", text: words }], record) : [];
    for (const [index, call] of calls.entries()) {
      if (!hasEnded(call) || !this.first(`${id} ${text(call.id) || index}`)) continue;
      const outcome = outcomeOf(call, around);
      const own = around.side ? outcome.filter(({ type }) => type !== "task-list" && type !== "report") : outcome;
      events.push(...this.timed(own, call.timestamp ? call : record));
    }
    return events.length > 0 ? [...this.timed(this.place(calls.at(-1) ?? record)), ...events] : events;
  }

  private user(record: Fields, next: Fields): SessionEvent[] {
    const { at } = this;
    if (acknowledgesSummary(next)) {
      at.copying = true;
      const compaction = { type: "compaction", id: text(record.id), trigger: "unknown" } as const;
      return this.timed([compaction, { type: "summary", text: summaryText(record) }], record);
    }
    const sent = sentText(record);
    if (record.displayContent) at.copying = undefined;
    if (!sent) return [];
    const id = checksum(text(record.id));
    if (at.copying) {
      const original = at.prompts.findLast((prompt) => prompt[2] === checksum(sent));
      if (original) original[1] = id;
      return [];
    }
    if (record.id && at.prompts.some((prompt) => prompt[1] === id)) return [];
    const run = shellRun(sent);
    if (run) {
      const command = { type: "command", ...run, cwd: this.around.root, failed: undefined } as const;
      return this.timed([...this.place(record), command], record);
    }
    at.echo = asksForBrief(record) || undefined;
    const typed = typedText(record, sent);
    if (!typed) return [];
    at.unfinished = true;
    if (at.prompts.push([++at.turn, id, checksum(sent)]) > REMEMBERED) at.prompts.shift();
    return this.timed([...this.place(record), { type: "prompt", turn: at.turn, text: typed }], record);
  }

  private rewind(id: number): Happening[] {
    const { at } = this;
    const index = at.prompts.findIndex((prompt) => prompt[1] === id);
    const dropped = index < 0 ? [] : at.prompts.splice(index);
    // The client also rewinds by itself when a turn is cut short by Esc or a usage limit. The request still stands.
    const cutShort = at.unfinished && dropped.length === 1;
    if (dropped[0]) at.unfinished = undefined;
    return dropped[0] && !cutShort ? [{ type: "rewind", turn: dropped[0][0] }] : [];
  }
}
