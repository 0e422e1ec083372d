import { type Claim, claimOf, relationOf } from "./compare.ts";
import { mayOverrule, standingOf } from "./lesson.ts";
import { type Ranked, type SessionLesson, type Standpoint, scoreOf } from "./score.ts";

/** Only the latest texts with a term are looked at: two that are alike also share a rarer one. */
const MOST_PER_TERM = 40;

/** An agent repeats what it has just been told to forget, or what it still has in its context. */
const AGENT_ECHO_MS = 86_400_000;

/** Finds the texts that may be related to one, without comparing all with all. */
class Related<T> {
  private readonly byTerm = new Map<string, { claim: Claim; value: T }[]>();

  add(claim: Claim, value: T): void {
    const entry = { claim, value };
    for (const term of claim.terms) {
      const entries = this.byTerm.get(term) ?? [];
      if (entries.length < MOST_PER_TERM) entries.push(entry);
      this.byTerm.set(term, entries);
    }
  }

  *to(claim: Claim): Generator<[T, "repeats" | "contradicts"]> {
    const counts = new Map<{ claim: Claim; value: T }, number>();
    for (const term of claim.terms)
      for (const entry of this.byTerm.get(term) ?? []) counts.set(entry, (counts.get(entry) ?? 0) + 1);
    for (const [entry, count] of counts) {
      // Of a text's terms the common ones may not be listed, so this asks for less than `relationOf` does.
      if (count < Math.min(claim.terms.size, entry.claim.terms.size) / 3) continue;
      const relation = relationOf(claim, entry.claim);
      if (relation) yield [entry.value, relation];
    }
  }
}

/** The lessons of all sessions that still hold, each once, best first. */
export function rankLessons<T extends SessionLesson>(lessons: readonly T[], standpoint: Standpoint): Ranked<T>[] {
  const barred = new Related<{ until?: number }>();
  for (const text of standpoint.curated ?? []) barred.add(claimOf(text), {});
  for (const { text, time } of standpoint.forgotten ?? []) barred.add(claimOf(text), { until: time });
  const taken = new Map(standpoint.forgotten?.map(({ text, time }) => [text, time]));
  const later = new Related<Ranked<T>>();
  const ranked: Ranked<T>[] = [];
  // The user's rules are placed first, then the user's other words, so that nothing weaker absorbs them.
  for (const lesson of lessons.toSorted((a, b) => standingOf(b) - standingOf(a) || b.time - a.time)) {
    const claim = claimOf(lesson.text);
    const time = lesson.by === "agent" ? lesson.time - AGENT_ECHO_MS : lesson.time;
    const isBarred =
      time <= (taken.get(lesson.text) ?? Number.NEGATIVE_INFINITY) ||
      [...barred.to(claim)].some(
        ([{ until }, relation]) => until === undefined || (relation === "repeats" && time <= until),
      );
    const related = [...later.to(claim)];
    const overruling = related.find(
      ([{ lesson: other }, relation]) =>
        relation === "contradicts" && other.time > lesson.time && mayOverrule(other, lesson),
    );
    const same = related.find(([, relation]) => relation === "repeats");
    if (overruling) overruling[0].replaced.push(lesson);
    else if (same && !isBarred) same[0].repeated.push(lesson);
    else {
      const entry = { lesson, score: 0, repeated: [], replaced: [] };
      // One that is barred still ends the lessons that it overruled.
      if (!isBarred) ranked.push(entry);
      later.add(claim, entry);
    }
  }
  for (const entry of ranked) entry.score = scoreOf(entry, standpoint);
  return ranked.sort((a, b) => b.score - a.score);
}
