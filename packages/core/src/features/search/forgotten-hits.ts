import { derive, type Provider } from "../../base/container.ts";
import { claimOf, relationOf } from "../../model/lessons/compare.ts";
import type { Hit } from "../../ports/search-index.ts";
import { type LessonBars, lessonBars } from "../../workspace/memory/lesson-bars.ts";

/** A snippet may hold only a part of a forgotten text. So many characters in a row are no coincidence. */
const STRETCH = 40;
const DAY = 86_400_000;

const plain = (text: string): string =>
  ` ${text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim()} `;

function quotes(snippet: string, text: string): boolean {
  if (text.length <= STRETCH) return snippet.includes(text);
  for (let at = 0; at + STRETCH <= text.length; at++) if (snippet.includes(text.slice(at, at + STRETCH))) return true;
  return false;
}

/** A forgotten lesson stays in its digest and its conversation, so the index cannot know of it. */
export interface ForgottenHits {
  test(): Promise<(hit: Hit) => boolean>;
}

export const forgottenHits: Provider<ForgottenHits> = derive(
  (bars: LessonBars): ForgottenHits => ({
    async test() {
      const all = (await bars.forgotten()).map(({ text, time }) => ({
        words: plain(text),
        claim: claimOf(text),
        time,
      }));
      return ({ kind, text, snippet, day }) => {
        // What is said again later holds again. A day may be local, so it is given one more.
        const since = all.filter(({ time }) => !(Date.parse(day ?? "") > time + DAY));
        if (kind === "session") return since.some(({ words }) => quotes(plain(snippet), words));
        if (kind !== "lesson") return false;
        const [own, said] = [claimOf(text), plain(text)];
        return since.some(({ words, claim }) => words === said || relationOf(own, claim) === "repeats");
      };
    },
  }),
  [lessonBars],
);
