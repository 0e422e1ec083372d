import { basename } from "node:path";
import { type Provider, provide } from "../../base/container.ts";
import { CprError } from "../../base/errors.ts";
import { parseSessionLog } from "../../model/session-log/log-parse.ts";
import { updateSessionLog } from "../../model/session-log/log-update.ts";
import { unquoted } from "../../model/session-log/markdown.ts";
import type { Settings } from "../../model/settings.ts";
import { type FileRef, rawFolder } from "../../model/spaces.ts";
import type { Extractor } from "../../ports/extractor.ts";
import { plugins, settings } from "../../workspace/context.ts";
import { files, type MemoryFiles } from "../../workspace/memory/files.ts";
import type { PluginHost } from "../../workspace/plugins/host.ts";
import { cleaner } from "./clean.ts";
import type { Speaker } from "./digest/builder.ts";
import { type LessonState, LessonTracker, noLessonState, type Source } from "./digest/lessons.ts";
import { lessonFields } from "./digest/to-log.ts";
import { type Forgotten, forgotten } from "./forgotten.ts";

const TURN = /^## Turn (\d+), (\S+ [\d:]+)[^(]*(\(abandoned\))?$/;
const SPEAKER = /^\*\*([^*]+):\*\*$/;
const SOURCES: Record<string, Source> = {
  User: "prompt",
  Assistant: "reply",
  "Approved plan": "plan",
  "Compaction summary": "summary",
} satisfies Partial<Record<Speaker, Source>>;
/** Conversations that were stored without lessons have these words of a client, or of another agent, as the user's. */
const HANDED_PLAN = /^Implement the following plan:\s*/;
const NOT_THE_USERS = /^The user wants to clarify|<(?:teammate-message|task-notification)\b/;

/** The messages of one part of a stored conversation, without the turns that were taken back. */
function* messagesIn(part: string): Generator<{ source: Source; text: string; turn: number; time: number }> {
  let at: { turn: number; time: number } | undefined;
  for (const block of part.split(/\r?\n(?=## Turn |\*\*[^*\n]+:\*\*\r?$)/m)) {
    const [first = "", ...lines] = block.trim().split(/\r?\n/);
    const [, turn, minute, abandoned] = TURN.exec(first) ?? [];
    if (turn) at = abandoned ? undefined : { turn: Number(turn), time: Date.parse(`${minute}Z`) || 0 };
    const source = SOURCES[SPEAKER.exec(first)?.[1] ?? ""];
    const text = unquoted(lines.join("\n"));
    if (!at || !source || (source === "prompt" && NOT_THE_USERS.test(text))) continue;
    const isPlan = source === "prompt" && HANDED_PLAN.test(text);
    yield isPlan ? { ...at, source: "plan", text: text.replace(HANDED_PLAN, "") } : { ...at, source, text };
  }
}

/** Reads conversations for lessons, with the extractor that the settings name. */
export class LessonReader {
  constructor(
    private readonly settings: Settings,
    private readonly plugins: PluginHost,
    private readonly files: MemoryFiles,
    private readonly forgotten: Forgotten,
  ) {}

  async tracker(state: LessonState): Promise<LessonTracker> {
    const extractor = await this.plugins
      .get("extractors", this.settings.lessons.extractor)
      .catch((error): Extractor => ({ extract: () => Promise.reject(error) }));
    return new LessonTracker(state, extractor, cleaner(this.forgotten));
  }

  /** From `raw/`, since the client deletes old transcripts. */
  async fromConversation(name: string): Promise<LessonState> {
    const state = noLessonState();
    const tracker = await this.tracker(state);
    const clean = cleaner(this.forgotten);
    for (const part of this.files.list("private", rawFolder(name))) {
      for (const { source, text, ...at } of messagesIn(this.files.read(part) ?? "")) {
        await tracker.said(source, { ...at, text: await clean(text) });
      }
    }
    await tracker.show();
    const [problem] = tracker.problems;
    if (problem) throw new CprError(problem);
    return state;
  }

  /** Gives their lessons to digests that have none yet, for about `ms`. Resolves to how many are left. */
  async catchUp(digests: FileRef[], ms: number = Number.POSITIVE_INFINITY): Promise<number> {
    const end = performance.now() + ms;
    for (const [done, file] of digests.entries()) {
      if (performance.now() > end) return digests.length - done;
      const found = lessonFields(await this.fromConversation(basename(file.path, ".md")));
      await this.files.update(file, (text) => {
        const log = parseSessionLog(text ?? "");
        if (!text || log.lessonsFound) return undefined;
        return updateSessionLog(text, { ...log, ...found, lessons: [...log.lessons, ...found.lessons] });
      });
    }
    return 0;
  }
}

export const lessonReader: Provider<LessonReader> = provide(LessonReader, [settings, plugins, files, forgotten]);
