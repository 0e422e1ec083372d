import {
  checksum,
  type Fields,
  fields,
  type Happening,
  linesFrom,
  markAt,
  recordAt,
  type SessionEvent,
  tagged,
  text,
  timeOf,
} from "@cpr-memory/core/kit";
import { asksForBrief, summaryText, typedText } from "./prompts.ts";
import { blocksOf, OPENING, textOf } from "./records.ts";
import { FOLLOWED_TOOLS, outcomeOf, type ToolCall } from "./tools.ts";

/** How many prompts back a rewind is recognised, and how many calls may wait for their results. */
const REMEMBERED = 200;
/** Stands for the id of a command that the user ran with `!`, whose output is the next message. */
const SHELL = "!";

/** Where reading one file goes on. It holds positions and ids, never text. */
export interface FileCursor {
  offset: number;
  /** A checksum of the bytes just before `offset`, which tells whether this is still the same file. */
  mark: number;
  time: number;
  turn: number;
  /** Calls that have no result yet, each with the position of its record. */
  calls: [id: string, offset: number][];
  /** The latest prompts that were not taken back. Ids are checksums. */
  prompts: [turn: number, id: number, parent: number | null][];
  /** Set while the client is writing records again that the file already has. */
  replayUntil?: number;
  /** Whether the next reply only repeats the brief. */
  echo?: boolean;
}

export function startOfFile(): FileCursor {
  return { offset: 0, mark: checksum(""), time: 0, turn: 0, calls: [], prompts: [] };
}

export interface FileOptions {
  /** True for a sub-agent's file. */
  side: boolean;
  /** Whether a record was copied from another session. */
  inherited?(record: Fields): boolean;
  /** Told of each sub-agent whose work a result reports. */
  onAgent?(id: string): void;
}

/** Turns the records of one file into events, and moves its cursor along. */
export class FileReader {
  damaged = 0;
  private readonly calls = new Map<string, { offset: number; call?: ToolCall }>();
  private place = "";

  constructor(
    readonly path: string,
    private readonly at: FileCursor,
    private readonly options: FileOptions,
  ) {
    for (const [id, offset] of at.calls) this.calls.set(id, { offset });
  }

  *events(): Generator<SessionEvent> {
    const { at } = this;
    const from = at.offset;
    for (const { record, start, end } of linesFrom(this.path, from, OPENING)) {
      at.offset = end;
      if (!record) this.damaged++;
      if (!record || this.options.inherited?.(record)) continue;
      const time = timeOf(record);
      if (record.uuid && at.replayUntil !== undefined && time <= at.replayUntil) continue;
      if (record.uuid) at.replayUntil = undefined;
      const happenings = this.read(record, start);
      if (record.uuid && at.replayUntil === undefined) at.time = Math.max(at.time, time);
      for (const happening of happenings) yield { time: time || at.time, ...happening };
    }
    at.calls = [...this.calls].map(([id, { offset }]) => [id, offset]);
    if (at.offset > from) at.mark = markAt(this.path, at.offset);
  }

  private read(record: Fields, offset: number): Happening[] {
    const side = this.options.side || record.isSidechain === true;
    switch (record.type) {
      case "assistant":
        return [...this.moved(record, side), ...this.assistant(record, offset, side)];
      case "user":
        return [...this.moved(record, side), ...this.results(record, side), ...(side ? [] : this.user(record, offset))];
      case "attachment": {
        const attachment = fields(record.attachment);
        if (side || attachment.type !== "queued_command" || (attachment.commandMode ?? "prompt") !== "prompt")
          return [];
        return this.prompt(typedText(textOf(attachment.prompt), attachment), record, null);
      }
      case "system": {
        if (side || record.subtype !== "compact_boundary") return [];
        const trigger = text(fields(record.compactMetadata).trigger) || "unknown";
        return [{ type: "compaction", id: text(record.uuid) || text(record.timestamp), trigger }];
      }
      case "custom-title":
        return side ? [] : [{ type: "title", text: text(record.customTitle) }];
      default:
        return [];
    }
  }

  private moved(record: Fields, side: boolean): Happening[] {
    const [cwd, branch] = [text(record.cwd), text(record.gitBranch)];
    if (this.options.side || !cwd || this.place === cwd + branch) return [];
    this.place = cwd + branch;
    return [{ type: "place", cwd, branch: side || branch === "HEAD" ? undefined : branch || undefined }];
  }

  private assistant(record: Fields, offset: number, side: boolean): Happening[] {
    const { content, model } = fields(record.message);
    for (const block of blocksOf(content)) {
      if (block.type === "tool_use" && FOLLOWED_TOOLS.test(text(block.name))) {
        this.await(text(block.id), offset, callIn(record, text(block.id)));
      }
    }
    const reply = side || record.isApiErrorMessage || model === "<synthetic>" ? "" : textOf(content);
    if (!reply || reply === "(no content)") return [];
    const { echo } = this.at;
    this.at.echo = undefined;
    return echo ? [] : [{ type: "reply", text: reply }];
  }

  private await(id: string, offset: number, call: ToolCall | undefined): void {
    this.calls.set(id, { offset, call });
    if (this.calls.size <= REMEMBERED) return;
    for (const oldest of this.calls.keys()) if (this.calls.size <= REMEMBERED || !this.calls.delete(oldest)) break;
  }

  private take(id: string): ToolCall | undefined {
    const waiting = this.calls.get(id);
    this.calls.delete(id);
    return waiting && (waiting.call ?? callIn(recordAt(this.path, waiting.offset, OPENING), id));
  }

  private results(record: Fields, side: boolean): Happening[] {
    const agent = text(fields(record.toolUseResult).agentId);
    if (agent) this.options.onAgent?.(agent);
    const outcomes: Happening[] = [];
    for (const block of blocksOf(fields(record.message).content)) {
      const call = block.type === "tool_result" ? this.take(text(block.tool_use_id)) : undefined;
      if (call) for (const outcome of outcomeOf(call, block, record)) outcomes.push(outcome);
    }
    return side ? outcomes.filter(({ type }) => type !== "task-list" && type !== "report") : outcomes;
  }

  private user(record: Fields, offset: number): Happening[] {
    const { content } = fields(record.message);
    if (blocksOf(content).some(({ type }) => type === "tool_result")) return [];
    const message = textOf(content);
    const summary = summaryText(message, record);
    if (summary !== undefined) return [{ type: "summary", text: summary }];
    if (/^<bash-std(?:out|err)>/.test(message)) {
      const { input, cwd = "" } = this.take(SHELL) ?? {};
      const output = `${tagged(message, "bash-stdout") ?? ""}\n${tagged(message, "bash-stderr") ?? ""}`;
      return input ? [{ type: "command", command: text(input.command), cwd, output, failed: undefined }] : [];
    }
    if (!record.isMeta) this.at.echo = asksForBrief(message) || undefined;
    const isShell = message.startsWith("<bash-input>");
    if (isShell) this.await(SHELL, offset, callIn(record, SHELL));
    // Older clients also start afresh without a parent after /clear, which takes nothing back.
    const hasPlace = typeof record.parentUuid === "string" || (record.parentUuid === null && record.promptSource);
    const parent = hasPlace ? checksum(text(record.parentUuid)) : null;
    return [...this.rewind(record, parent), ...this.prompt(isShell ? "" : typedText(message, record), record, parent)];
  }

  /** Parallel tool calls branch too, so only a message that takes an earlier prompt's place is a rewind. */
  private rewind(record: Fields, parent: number | null): Happening[] {
    const { prompts } = this.at;
    const replaced = parent === null ? undefined : prompts.find((prompt) => prompt[2] === parent);
    if (!replaced || replaced[1] === checksum(text(record.uuid))) return [];
    prompts.splice(prompts.indexOf(replaced));
    return [{ type: "rewind", turn: replaced[0] }];
  }

  private prompt(typed: string, record: Fields, parent: number | null): Happening[] {
    if (!typed) return [];
    const { at } = this;
    const id = checksum(text(record.uuid));
    if (record.uuid && at.prompts.some((prompt) => prompt[1] === id)) {
      at.replayUntil = at.time;
      return [];
    }
    if (at.prompts.push([++at.turn, id, parent]) > REMEMBERED) at.prompts.shift();
    // A plan that was approved with "clear context" opens the new session as if the user had typed it.
    const [, plan] =
      /^Implement the following plan:\s+(.+?)(?:\s+If you need specific details from before exiting plan mode.*)?$/s.exec(
        typed,
      ) ?? [];
    if (!plan)
      return [{ type: "prompt", turn: at.turn, text: typed, ...(record.promptSource === "sdk" && { scripted: true }) }];
    const title = /^#+ (?:Plan: )?(.+)/.exec(plan)?.[1];
    const request = title ? `Implement the plan "${title}"` : "Implement the plan";
    return [
      { type: "prompt", turn: at.turn, text: request },
      { type: "plan", text: plan },
    ];
  }
}

function callIn(record: Fields, id: string): ToolCall | undefined {
  const { content } = fields(record.message);
  const cwd = text(record.cwd);
  if (id === SHELL) return { name: SHELL, input: { command: tagged(textOf(content), "bash-input") }, cwd };
  const block = blocksOf(content).find((each) => each.type === "tool_use" && text(each.id) === id);
  return block && { name: text(block.name), input: fields(block.input), cwd };
}
