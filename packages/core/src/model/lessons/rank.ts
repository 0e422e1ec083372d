import { type Claim, claimOf, relationOf } from "./compare.ts";
import { type Lesson, type LessonKind, mayOverrule, standingOf } from "./lesson.ts";

const DAY = 86_400_000;
const HALF_LIFE_DAYS: Record<LessonKind, number> = { rule: 720, "dead-end": 120, cause: 90, decision: 90, open: 7 };
/** Only the latest texts with a term are looked at: two that are alike also share a rarer one. */
const MOST_PER_TERM = 40;

export interface SessionLesson extends Pick<Lesson, "kind" | "text" | "worth" | "by" | "time" | "said" | "files"> {
  session: string;
  branch?: string | undefined;
  /** Where its session worked, relative to the project's root. */
  folder?: string | undefined;
}

export interface Standpoint {
  now: number;
  branch?: string | undefined;
  folder?: string | undefined;
  /** The texts of curated entries. A lesson that repeats or contradicts one goes. */
  curated?: readonly string[];
  /** The texts that were taken back. A lesson that repeats one goes. */
  forgotten?: readonly string[];
}

export interface Ranked<T> {
  lesson: T;
  score: number;
  /** Its earlier sayings, and the earlier lessons that it overruled. */
  repeated: T[];
  replaced: T[];
}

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

const isWithin = (folder: string, path: string): boolean => `${path}/`.startsWith(`${folder}/`);

function nearness(lesson: SessionLesson, { branch, folder }: Standpoint): number {
  const otherBranch = branch && lesson.branch && branch !== lesson.branch;
  const here =
    !folder ||
    (lesson.folder && isWithin(folder, lesson.folder)) ||
    lesson.files.some((file) => isWithin(folder, file));
  const above = !lesson.folder || isWithin(lesson.folder, folder ?? "");
  // A rule holds on every branch, and open work belongs to its own.
  const byBranch = !otherBranch || lesson.kind === "rule" ? 1 : lesson.kind === "open" ? 0.5 : 0.8;
  return byBranch * (here ? 1 : above ? 0.9 : 0.6);
}

function scoreOf({ lesson, repeated }: Ranked<SessionLesson>, standpoint: Standpoint): number {
  const sayings = [lesson, ...repeated];
  const sessions = new Set(sayings.map(({ session }) => session)).size;
  const worth = sayings.reduce((most, each) => Math.max(most, each.worth), 0);
  const age = Math.max(standpoint.now - lesson.time, 0) / DAY;
  // An agent restates itself in every summary, while a user who says a thing again means it.
  const again = 1 + 0.3 * Math.log2(sessions) + (lesson.by === "user" ? 0.2 : 0.05) * Math.log2(lesson.said);
  const weight = lesson.kind === "rule" ? 1.5 : lesson.by === "user" ? 1.2 : 1;
  return worth * weight * again * 0.5 ** (age / HALF_LIFE_DAYS[lesson.kind]) * nearness(lesson, standpoint);
}

/** The lessons of all sessions that still hold, each once, best first. */
export function rankLessons<T extends SessionLesson>(lessons: readonly T[], standpoint: Standpoint): Ranked<T>[] {
  const barred = new Related<"curated" | "forgotten">();
  for (const why of ["curated", "forgotten"] as const)
    for (const text of standpoint[why] ?? []) barred.add(claimOf(text), why);
  const later = new Related<Ranked<T>>();
  const ranked: Ranked<T>[] = [];
  // The user's rules are placed first, then the user's other words, so that nothing weaker absorbs them.
  for (const lesson of lessons.toSorted((a, b) => standingOf(b) - standingOf(a) || b.time - a.time)) {
    const claim = claimOf(lesson.text);
    const isBarred = [...barred.to(claim)].some(([why, relation]) => why === "curated" || relation === "repeats");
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
