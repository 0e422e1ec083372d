import type { Happening, SessionEvent } from "@cpr-memory/core";
import {
  branchHistory,
  type Fields,
  fields,
  linesFrom,
  list,
  markAt,
  recordAt,
  text,
  timeOf,
} from "@cpr-memory/core/kit";
import { callIn, FOLLOWED, nameOf, outcomeOf, parsed, resultOf } from "./calls.ts";
import { isSide } from "./head.ts";
import { commandRun, fileChange, folderOf, mcpCall, review, textOf } from "./outcomes.ts";
import { APPROVAL, answersIn, asksForBrief, handedPlan, isHousekeeping, summaryText, typedText } from "./prompts.ts";
import type { ThreadFile } from "./rollouts.ts";
import { isKnown } from "./silent.ts";

/** How many prompts back a rewind is placed exactly, and how many calls may wait for their results. */
const REMEMBERED = 200;
/** The lines that a fork copies are written at once, so a pause this long ends them. */
const COPY_PAUSE_MS = 1000;
const OPENING = '{"timestamp"';

/** Where reading one thread goes on. It holds positions and ids, never text. */
export interface ThreadCursor {
  /** The id of the file that `offset` is in. */
  file: string;
  offset: number;
  /** A checksum of the bytes just before `offset`, which tells whether this is still the same file. */
  mark: number;
  time: number;
  turn: number;
  /** The position of the latest record that names the working folder. */
  place: number;
  /** Calls that have no result yet, each with the position of its record. */
  calls: [id: string, offset: number][];
  /** The user's latest messages that were not taken back, each with the first turn that would go with it. */
  prompts: [turn: number, ordinal: number][];
  /** The position of the plan that waits for approval. */
  plan?: number;
  /** When the branch was last known. */
  branchAt?: number;
  side?: boolean;
  /** Whether the turn was started by `codex exec`. */
  scripted?: true;
  /** Whether commands and edits are recorded as items. */
  itemized?: boolean;
  /** Set while the records are another thread's: up to an ordinal, or until a turn that is younger than `thread`. */
  copying?: { thread: string; until?: number };
  /** Whether the replies of this turn only repeat the brief. */
  echo?: boolean;
}

export function startOfThread([first]: readonly ThreadFile[]): ThreadCursor {
  return { file: first?.id ?? "", offset: 0, mark: 0, time: 0, turn: 0, place: 0, calls: [], prompts: [] };
}

/** Turns the records of one thread into events, and moves its cursor along. */
export class ThreadReader {
  /** How many lines could not be read, by file. */
  readonly damaged: Map<string, number> = new Map();
  unknown = 0;
  private readonly calls: Map<string, { offset: number; item?: Fields }>;
  private path = "";
  private cwd: string | undefined;
  private readonly branches = new Map<string, ReturnType<typeof branchHistory>>();

  constructor(
    /** Oldest first. */
    private readonly files: readonly ThreadFile[],
    private readonly at: ThreadCursor,
    /** Told of each sub-agent that the thread names. */
    private readonly onAgent: (thread: string) => void,
  ) {
    this.calls = new Map(at.calls.map(([id, offset]) => [id, { offset }]));
  }

  *events(): Generator<SessionEvent> {
    const { at } = this;
    for (const { path, id } of this.files.slice(this.files.findIndex((file) => file.id === at.file))) {
      this.path = path;
      if (id !== at.file) {
        Object.assign(at, { file: id, offset: 0, place: 0, plan: undefined });
        this.calls.clear();
      }
      for (const { record, start, end } of linesFrom(path, at.offset, OPENING)) {
        at.offset = end;
        if (!record) this.damaged.set(path, (this.damaged.get(path) ?? 0) + 1);
        if (!record?.type) continue;
        const time = timeOf(record) || at.time;
        const copied = this.isCopied(record, time);
        at.time = time;
        if (!copied) for (const happening of this.read(record, start)) yield { time, ...happening };
      }
    }
    at.calls = [...this.calls].map(([id, { offset }]) => [id, offset]);
    at.mark = markAt(this.path, at.offset);
  }

  private isCopied({ ordinal, payload }: Fields, time: number): boolean {
    const { at } = this;
    if (!at.copying) return false;
    const { thread, until } = at.copying;
    const { type, turn_id } = fields(payload);
    const ownTurn = type === "task_started" && text(turn_id)[14] === "7" && text(turn_id) > thread;
    const over = until === undefined ? ownTurn || time - at.time > COPY_PAUSE_MS : Number(ordinal) >= until;
    if (over) at.copying = undefined;
    return !over;
  }

  private folder(): string {
    this.cwd ??= folderOf(fields(recordAt(this.path, this.at.place, OPENING).payload).cwd);
    return this.cwd;
  }

  private read(record: Fields, offset: number): Happening[] {
    const payload = fields(record.payload);
    switch (record.type) {
      case "response_item":
        return this.exchange(payload, offset);
      case "event_msg":
        return this.event(
          payload.type === "item_completed" ? fields(payload.item) : payload,
          Number(record.ordinal) || 0,
          offset,
        );
      case "session_meta":
        return [...(offset === 0 ? this.begin(payload) : []), ...this.moved(payload, offset)];
      case "turn_context":
        return this.moved(payload, offset);
      case "compacted": {
        if (this.at.side) return [];
        const id = text(payload.window_id) || text(record.timestamp);
        // The summary of a compaction that OpenAI's servers made is encrypted, and the message is then empty.
        const summary = summaryText(text(payload.message));
        const compaction: Happening = { type: "compaction", id, trigger: "unknown" };
        return summary ? [compaction, { type: "summary", text: summary }] : [compaction];
      }
      default:
        return this.skip(record);
    }
  }

  private skip({ type }: Fields): Happening[] {
    if (!isKnown(text(type))) this.unknown++;
    return [];
  }

  /** A file starts a session, a fork or a sub-agent, or goes on from a rewind. */
  private begin(meta: Fields): Happening[] {
    const { at } = this;
    const kept = fields(meta.history_base).end_ordinal_exclusive;
    at.side = isSide(meta);
    at.scripted = meta.source === "exec" || undefined;
    at.branchAt = at.time;
    at.itemized = meta.history_mode === "paginated";
    const parent = text(meta.forked_from_id);
    if (parent && kept === undefined && at.prompts.length === 0) {
      const until = meta.subagent_history_start_ordinal;
      at.copying = { thread: text(meta.id), until: typeof until === "number" ? until : undefined };
    }
    const first = at.prompts.findIndex(([, ordinal]) => ordinal >= Number(kept ?? 0));
    return [
      ...(parent && !at.side ? [{ type: "fork", parent } as const] : []),
      ...(first < 0 ? [] : this.rewind(first)),
    ];
  }

  private rewind(first: number): Happening[] {
    const turn = this.at.prompts.splice(first)[0]?.[0];
    return turn !== undefined && turn <= this.at.turn ? [{ type: "rewind", turn }] : [];
  }

  private moved({ cwd, git }: Fields, offset: number): Happening[] {
    if (!text(cwd)) return [];
    this.at.place = offset;
    this.cwd = folderOf(cwd);
    if (this.at.side) return [];
    // The client records no branch in a repository without a commit.
    const branch = text(fields(git).branch) || (offset === 0 ? this.history(this.cwd)(this.at.time) : undefined);
    return [{ type: "place", cwd: this.cwd, branch }];
  }

  private history(cwd: string): ReturnType<typeof branchHistory> {
    const history = this.branches.get(cwd) ?? branchHistory(cwd);
    this.branches.set(cwd, history);
    return history;
  }

  /** The client records the branch only as a file begins, so git's reflog tells of a later switch. */
  private switched(): Happening[] {
    const { time, branchAt = time } = this.at;
    const cwd = this.folder();
    if (!cwd) return [];
    const history = this.history(cwd);
    this.at.branchAt = time;
    return history(time) === history(branchAt) ? [] : [{ type: "place", cwd, branch: history(time) }];
  }

  /** An item, or the event that older clients wrote in its place. */
  private event(event: Fields, ordinal: number, offset: number): Happening[] {
    const { at } = this;
    switch (event.type) {
      case "UserMessage":
      case "user_message":
        return at.side ? [] : this.prompt(textOf(event.content ?? event.message), ordinal);
      case "AgentMessage":
      case "agent_message":
      case "Plan":
        if (event.type === "Plan") at.plan = offset;
        return at.side || at.echo
          ? []
          : [{ type: "reply", text: textOf(event.content ?? event.message ?? event.text) }];
      case "task_started":
        // A session may be resumed the other way.
        if (event.turn_attribution) at.scripted = fields(event.turn_attribution).turn_trigger === "exec" || undefined;
        return [];
      case "task_complete":
      case "turn_complete":
        return at.side ? [{ type: "report", text: text(event.last_agent_message) }] : this.switched();
      case "CommandExecution":
      case "exec_command_end": {
        this.told(event);
        const run = commandRun(event, this.folder());
        // As in any agent, what the user runs before asking anything only leads up to the session.
        return event.source === "user_shell" && at.turn === 0 ? [] : run;
      }
      case "FileChange":
      case "patch_apply_end":
        this.told(event);
        return fileChange(event);
      case "McpToolCall":
      case "mcp_tool_call_end":
        return mcpCall(event);
      case "ExitedReviewMode":
      case "exited_review_mode":
        return review(event);
      case "SubAgentActivity":
      case "sub_agent_activity":
      case "CollabAgentToolCall":
      case "collab_agent_spawn_end":
        for (const thread of [event.agent_thread_id, event.new_thread_id, event.receiver_thread_ids].flat()) {
          if (text(thread)) this.onAgent(text(thread));
        }
        return [];
      case "thread_rolled_back":
        return this.rewind(Math.max(0, at.prompts.length - (Number(event.num_turns) || 0)));
      case "thread_name_updated":
        return at.side ? [] : [{ type: "title", text: text(event.thread_name) }];
      default:
        return this.skip(event);
    }
  }

  private prompt(message: string, ordinal: number): Happening[] {
    const { at } = this;
    if (at.prompts.push([at.turn + 1, ordinal]) > REMEMBERED) at.prompts.shift();
    const typed = typedText(message);
    at.echo = asksForBrief(typed) || undefined;
    const proposed = typed === APPROVAL && at.plan ? recordAt(this.path, at.plan, OPENING) : {};
    const plan = handedPlan(typed) ?? text(fields(fields(proposed.payload).item).text);
    at.plan = undefined;
    if (plan) {
      const title = /^#+ (?:Plan: )?(.+)/.exec(plan)?.[1];
      const request = title ? `Implement the plan "${title}"` : "Implement the plan";
      return [
        { type: "prompt", turn: ++at.turn, text: request },
        { type: "plan", text: plan },
      ];
    }
    if (typed && !isHousekeeping(typed))
      return [{ type: "prompt", turn: ++at.turn, text: typed, scripted: at.scripted }];
    return list(parsed(answersIn(message) ?? "[]")).map(({ question, answer }) => ({
      type: "answer",
      question: text(question),
      text: text(answer),
    }));
  }

  /** An event has told how a call ended, so its result would say it twice. */
  private told({ id, call_id, process_id }: Fields): void {
    for (const key of [call_id ?? id, process_id]) this.calls.delete(text(key));
  }

  /** What passed between the client and the model. Its messages repeat the events and hold all injected text. */
  private exchange(item: Fields, offset: number): Happening[] {
    const id = text(item.call_id);
    if (!id) return [];
    if (!text(item.type).endsWith("_output")) {
      if (FOLLOWED.has(nameOf(item))) this.await(id, { offset, item });
      return [];
    }
    let waiting = this.take(id);
    if (waiting && nameOf(waiting.item) === "write_stdin")
      waiting = this.take(String(callIn(waiting.item).input.session_id));
    if (!waiting) return [];
    const call = callIn(waiting.item);
    if (call.name === "spawn_agent") this.onAgent(text(fields(parsed(textOf(item.output))).agent_id));
    const running = call.name === "exec_command" && !this.at.itemized && resultOf(textOf(item.output)).process;
    if (running) this.await(running, waiting);
    const outcome = outcomeOf(call, item.output, this.folder(), Boolean(this.at.itemized));
    return this.at.side ? outcome.filter(({ type }) => type !== "task-list") : outcome;
  }

  private await(id: string, call: { offset: number; item: Fields }): void {
    this.calls.set(id, call);
    if (this.calls.size > REMEMBERED) this.calls.delete(this.calls.keys().next().value ?? "");
  }

  private take(id: string): { offset: number; item: Fields } | undefined {
    const { offset, item } = this.calls.get(id) ?? {};
    this.calls.delete(id);
    return offset === undefined
      ? undefined
      : { offset, item: item ?? fields(recordAt(this.path, offset, OPENING).payload) };
  }
}
