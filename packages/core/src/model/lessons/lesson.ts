export const KINDS = ["rule", "cause", "decision", "dead-end", "open"] as const;
export type LessonKind = (typeof KINDS)[number];

/** `closing` is the reply that ends a turn. Tool output and other agents' messages are no source, so they cannot plant a rule. */
export type LessonSource = "prompt" | "answer" | "refusal" | "plan" | "reply" | "closing" | "summary";

/** One message of a conversation, already redacted. */
export interface Message {
  source: LessonSource;
  text: string;
  /** What it answers: the agent's question for an `answer`, and the turn's prompt for a `closing` reply. */
  question?: string;
  /** What a candidate must be worth to be kept. It rises as a session grows, so an extractor can skip more. */
  least?: number;
}

/** A passage that is worth this has a strong cue, or nearly always. */
export const CLEAR_WORTH = 4;

export interface Candidate {
  kind: LessonKind;
  /** One to three sentences, word for word, on one line. */
  text: string;
  /** From 0 to 10. About 3 is worth a line in the session's own brief, and 6 is worth one in any brief. */
  worth: number;
  /** As the text spells them: a path, or only a name. */
  files: string[];
}

export interface Lesson extends Candidate {
  by: "user" | "agent";
  turn: number;
  /** In milliseconds since 1970. */
  time: number;
  /** In how many turns of its session it was said. */
  said: number;
  /** Search terms of the message around it. */
  about: string[];
}

export const isUsers = (source: LessonSource): boolean =>
  source === "prompt" || source === "answer" || source === "refusal";

type Said = Pick<Lesson, "kind" | "by">;

/** A rule counts for more than the user's other words, and those for more than the agent's. */
export const standingOf = ({ kind, by }: Said): number => (kind === "rule" ? 2 : by === "user" ? 1 : 0);

/** Whether a later lesson that contradicts an earlier one ends it. A fix denies its bug's cause, which is still worth knowing. */
export const mayOverrule = (later: Said, earlier: Said): boolean =>
  standingOf(later) >= standingOf(earlier) && (earlier.kind !== "cause" || later.by === "user");
