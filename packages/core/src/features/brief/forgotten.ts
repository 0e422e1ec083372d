import { join } from "node:path";
import { type Provider, provide } from "../../base/container.ts";
import { cached } from "../../base/files/cache.ts";
import type { SessionLog } from "../../model/session-log/log.ts";
import { stateDir } from "../../workspace/context.ts";
import { type LessonBars, lessonBars } from "../../workspace/memory/lesson-bars.ts";
import { quotedIn, withoutSentences } from "./quotes.ts";

type Taken = readonly { text: string; time: number }[];

function without(log: SessionLog, goes: (sentence: string) => boolean): SessionLog {
  const scrubbed = (text: string | undefined): string | undefined =>
    (text && withoutSentences(text, goes)) || undefined;
  const each = (texts: string[]): string[] => texts.flatMap((text) => scrubbed(text) ?? []);
  const items = <T extends { text: string }>(all: T[]): T[] =>
    all.flatMap((item) => each([item.text]).map((text) => ({ ...item, text })));
  return {
    ...log,
    topic: scrubbed(log.topic) ?? "",
    requests: items(log.requests),
    tasks: items(log.tasks),
    decisions: each(log.decisions),
    learnings: each(log.learnings),
    solutions: each(log.solutions),
    lastReply: scrubbed(log.lastReply),
    resumeContext: scrubbed(log.resumeContext),
  };
}

/** What was forgotten or deleted was also said in some session, and must not come back in that session's words. */
export class ForgottenWords {
  constructor(
    private readonly bars: LessonBars,
    private readonly stateDir: string,
  ) {}

  /** Resolves to a function that takes them out of a log. */
  async scrubber(): Promise<(log: SessionLog) => SessionLog> {
    const cache = cached<Taken>(join(this.stateDir, "cache", "forgotten.json"), [this.bars.stamp()]);
    const taken = cache.value ?? cache.save((await this.bars.read()).forgotten ?? []);
    if (taken.length === 0) return (log) => log;
    const { claimOf, relationOf } = await import("../../model/lessons/compare.ts");
    const claims = taken.map(({ text, time }) => ({ text, time, claim: claimOf(text) }));
    return (log) => {
      // A session that began later says it afresh.
      const since = claims.filter(({ time }) => !(Date.parse(log.started ?? "") > time));
      if (since.length === 0) return log;
      const isQuoted = quotedIn(since.map(({ text }) => text));
      return without(log, (sentence) => {
        const said = claimOf(sentence);
        return isQuoted(sentence) || since.some(({ claim }) => relationOf(said, claim) === "repeats");
      });
    };
  }
}

export const forgottenWords: Provider<ForgottenWords> = provide(ForgottenWords, [lessonBars, stateDir]);
