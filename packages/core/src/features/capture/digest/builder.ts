import { checksum } from "../../../base/checksum.ts";
import { oneLine, shorten } from "../../../base/wording.ts";
import { isWithin, resolvePath } from "../../../model/shell/paths.ts";
import type { Happening, SessionEvent } from "../../../ports/agent/transcripts.ts";
import { addWithin, type Digest } from "./digest.ts";
import type { LessonTracker, Source } from "./lessons.ts";
import { commandLine, excerpt, isCorrection, openingOf } from "./wording.ts";
import { type Clean, WorkTracker } from "./work.ts";

const MAX_REQUESTS = 120;
/** The first requests say what the session is for, so they never make room. */
const FIRST_REQUESTS = 10;
const MAX_TASKS = 100;
const LENGTHS = { request: 1500, reply: 3000, summary: 20_000, line: 200 };

/** After one of these, the reply before it did not close its turn. */
const GOES_ON = new Set<SessionEvent["type"]>(["edit", "command", "tool", "task", "task-list", "rewind"]);

/** Undefined for what can happen between turns too, such as a command that the user ran. */
function awaitsReply(event: SessionEvent): boolean | undefined {
  if (event.type === "reply") return false;
  if (event.type === "command") return event.failed === undefined ? undefined : true;
  return ["prompt", "answer", "refusal", "edit"].includes(event.type) || undefined;
}

export type Speaker = "User" | "Assistant" | "Approved plan" | "Sub-agent" | "Compaction summary";

/** Told of what belongs outside the digest. The text is redacted. */
export interface Listener {
  said(speaker: Speaker, text: string, turn: number, time: number): void;
  abandoned(fromTurn: number, toTurn: number): void;
  compacted(compaction: { id: string; trigger: string; time: number; lastWords: string | undefined }): void;
}

/** Folds events into a digest. Giving them all at once or a few at a time comes to the same. */
export class DigestBuilder {
  private readonly work: WorkTracker;

  constructor(
    private readonly digest: Digest,
    private readonly clean: Clean,
    private readonly listener: Listener,
    private readonly lessons: LessonTracker,
    /** The project's folders on this machine. A session recorded elsewhere has its first folder as the root. */
    private readonly roots: readonly string[],
  ) {
    this.work = new WorkTracker(digest, clean);
  }

  async add(event: SessionEvent): Promise<void> {
    if (this.lessons.isWaiting && GOES_ON.has(event.type)) await this.lessons.settle("reply");
    if (!(await this.apply(event))) return;
    this.digest.started ??= event.time;
    // A sub-agent's steps can be read after the reply that followed them.
    if (event.time >= this.digest.lastActivity) this.digest.midTurn = awaitsReply(event) ?? this.digest.midTurn;
    this.digest.lastActivity = Math.max(this.digest.lastActivity, event.time);
  }

  /** `reply` is one that a hook reports before it reaches the transcript. One that was already read is not news. */
  async finish(reply = ""): Promise<void> {
    const { digest } = this;
    const text = reply && (await this.clean(reply));
    const isNews = text !== "" && !digest.replies.includes(checksum(text));
    if (isNews) Object.assign(digest, { lastReply: excerpt(text, LENGTHS.reply), midTurn: false });
    await this.lessons.show(isNews ? { text, turn: digest.turn, time: digest.lastActivity } : undefined);
  }

  private async apply(event: SessionEvent): Promise<boolean> {
    const { digest, lessons } = this;
    switch (event.type) {
      case "place": {
        const root = this.roots.filter((folder) => isWithin(folder, event.cwd)).sort((a, b) => b.length - a.length)[0];
        const below = this.roots.find((folder) => isWithin(event.cwd, folder));
        digest.root ||= resolvePath("", root ?? below ?? event.cwd);
        if (event.branch) digest.branch = await this.line(event.branch);
        return false;
      }
      case "fork":
        digest.forkedFrom = event.parent;
        return false;
      case "title":
        digest.title = await this.line(event.text);
        return false;
      case "prompt":
        digest.turn = event.turn - digest.inherited;
        digest.scripted = (digest.scripted ?? digest.requests.length === 0) && event.scripted === true;
        return await this.request(event.text, event.time, "prompt");
      case "answer":
        return await this.request(`${event.question} → ${event.text}`, event.time, "answer");
      case "refusal":
        if (event.command) addWithin(digest.refused, commandLine(await this.clean(event.command)), 10);
        return await this.request(event.text ?? "", event.time, "refusal");
      case "rewind":
        this.rewind(event.turn - digest.inherited);
        return false;
      case "reply": {
        const text = await this.say("Assistant", event.text, event.time, "reply");
        if (!text) return false;
        digest.lastReply = excerpt(text, LENGTHS.reply);
        addWithin(digest.replies, checksum(text), 16);
        return true;
      }
      case "plan":
        return (await this.say("Approved plan", event.text, event.time, "plan")) !== "";
      case "report":
        return (await this.say("Sub-agent", event.text, event.time)) !== "";
      case "summary":
        digest.summary = excerpt(
          await this.say("Compaction summary", event.text, event.time, "summary"),
          LENGTHS.summary,
        );
        return digest.summary !== "";
      case "compaction": {
        const lastWords = digest.requests.findLast(({ mark }) => mark !== "abandoned")?.text;
        this.listener.compacted({ id: event.id, time: event.time, trigger: await this.line(event.trigger), lastWords });
        return false;
      }
      case "edit":
        return await this.work.edit(event);
      case "command": {
        const command = await this.clean(event.command);
        if (event.failed === false && /\b(?:cpr|git) /.test(event.command)) lessons.ran(command);
        // A command that the user ran before asking anything only leads up to the session.
        return (
          (await this.work.command(event, command)) && (event.failed !== undefined || digest.started !== undefined)
        );
      }
      case "tool":
        if (event.recorded && !event.error) lessons.keeper.recorded(await this.clean(event.recorded));
        return this.work.tool(event);
      case "task":
        return this.task(event);
      case "task-list":
        digest.tasks = [];
        for (const [index, task] of event.tasks.entries()) await this.task({ type: "task", id: `#${index}`, ...task });
        return digest.tasks.length > 0;
    }
  }

  private async line(text: string): Promise<string> {
    return shorten(oneLine(await this.clean(text)), LENGTHS.line);
  }

  private async say(speaker: Speaker, recorded: string, time: number, source?: Source): Promise<string> {
    const text = await this.clean(recorded);
    const { turn } = this.digest;
    if (text) this.listener.said(speaker, text, turn, time);
    if (text && source) await this.lessons.said(source, { text, turn, time });
    return text;
  }

  private async request(recorded: string, time: number, source: "prompt" | "answer" | "refusal"): Promise<boolean> {
    const { digest } = this;
    const whole = await this.say("User", recorded, time, source);
    if (!whole) return false;
    digest.opening ??= openingOf(whole) || undefined;
    if (digest.started === undefined) digest.namedAfter = digest.opening;
    const text = excerpt(whole, LENGTHS.request);
    const corrects = source === "refusal" || (digest.requests.length > 0 && isCorrection(text));
    const mark = source === "answer" ? source : corrects ? "correction" : undefined;
    const last = digest.requests.at(-1);
    if (last?.text === text && last.mark !== "abandoned") return true;
    digest.dropped.requests += addWithin(
      digest.requests,
      { text, mark, turn: digest.turn },
      MAX_REQUESTS,
      FIRST_REQUESTS,
    );
    return true;
  }

  private rewind(turn: number): void {
    const { digest } = this;
    for (const request of digest.requests) if (request.turn >= turn) request.mark = "abandoned";
    // A rewind may or may not have put the files back, so they stay in the list.
    for (const file of digest.files) if (file.turn >= turn) file.abandoned = true;
    digest.lastReply = undefined;
    this.lessons.keeper.rewind(turn);
    this.listener.abandoned(turn, digest.turn);
  }

  private async task({ id, text, status }: Extract<Happening, { type: "task" }>): Promise<boolean> {
    const { tasks } = this.digest;
    const known = tasks.find((task) => task.id === id);
    const shown = text === undefined ? known?.text : await this.line(text);
    if (shown && status === "closed") this.lessons.keeper.finished(shown);
    if (known && status === "closed") tasks.splice(tasks.indexOf(known), 1);
    else if (known) Object.assign(known, { text: shown, status: status ?? known.status });
    else if (shown && status !== "closed") addWithin(tasks, { id, text: shown, status: status ?? "open" }, MAX_TASKS);
    return shown !== undefined;
  }
}
