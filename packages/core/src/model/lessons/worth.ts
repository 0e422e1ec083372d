import type { LessonKind, LessonSource } from "./lesson.ts";
import { plain, type Signal, type Signals } from "./signals.ts";

export interface Judged {
  kind: LessonKind;
  worth: number;
}

/** The first that a sentence shows gives its kind. */
const WEIGHTS: readonly [Signal, LessonKind, number][] = [
  ["deadEnd", "dead-end", 4],
  ["open", "open", 3.5],
  ["cause", "cause", 4],
  ["decision", "decision", 3],
  ["reason", "cause", 2],
  ["behaviour", "cause", 1.7],
  ["change", "decision", 1.5],
];
export const TELLING: readonly Signal[] = [...WEIGHTS.map(([signal]) => signal), "insight"];
export const STRONG: readonly Signal[] = WEIGHTS.filter(([, , weight]) => weight >= 3).map(([signal]) => signal);
export const STRONG_FROM_USER: readonly Signal[] = [...STRONG, "lasting", "standing"];
export const TELLING_FROM_USER: readonly Signal[] = [...TELLING, "lasting", "standing", "steering"];

/** A turn's last words and an approved plan are conclusions, where a reply on the way may be a guess. */
const SOURCE_BONUS: Partial<Record<LessonSource, number>> = { closing: 0.7, plan: 0.7, summary: 0.3 };
const NAMES = /`[^`]+`|(?:[a-z][A-Z]|_[A-Za-z]|\.[a-z]{2}|--[a-z])[\w.]*/g;

export const namesIn = (text: string): number => text.match(NAMES)?.length ?? 0;

export const isQuestion = (text: string): boolean => /[?？]\W*$|[吗嗎呢]$/.test(text.trimEnd().slice(-8));

function byCues(text: string, signals: Signals): Judged {
  const [first, ...others] = WEIGHTS.filter(([signal]) => signals.has(signal, text));
  if (!first) return { kind: "decision", worth: 0 };
  const explainsChange = first[2] <= 2 && others.some(([signal]) => signal === "change");
  return {
    kind: explainsChange ? "decision" : first[1],
    worth:
      first[2] +
      Math.min(
        2,
        others.reduce((sum, other) => sum + other[2] / 2, 0),
      ),
  };
}

/** What a heading such as "Root cause" or "Next steps" says of the text under it. */
export function judgeLead(lead: string, signals: Signals): Judged | undefined {
  const text = `${plain(lead).replace(/[:：]$/, "")}:`;
  const found = WEIGHTS.find(([signal, , weight]) => weight >= 3 && signals.has(signal, text));
  return found && { kind: found[1], worth: found[2] - 1 };
}

export function judgeAgent(sentence: string, source: LessonSource, signals: Signals, lead: Judged | undefined): Judged {
  const text = plain(sentence);
  const own = byCues(text, signals);
  if (isQuestion(text) || (own.worth === 0 && !lead)) return { ...own, worth: 0 };
  let worth = lead ? Math.max(own.worth, lead.worth) + Math.min(own.worth, lead.worth) / 3 : own.worth;
  worth += Math.min(2, namesIn(sentence)) * 0.4 + (SOURCE_BONUS[source] ?? 0);
  if (source !== "plan" && signals.has("narration", text)) worth -= 2;
  if (signals.has("noise", text)) worth -= 1;
  // What is open in the middle of a turn is mostly done by its end.
  if (source === "reply" && (lead && own.worth < 3 ? lead : own).kind === "open") worth -= 1.2;
  // A guess on the way is soon overtaken.
  if (signals.has("guess", text)) worth -= source === "reply" ? 2 : 0.7;
  return { kind: lead && own.worth < 3 ? lead.kind : own.kind, worth };
}

export function judgeUser(sentence: string, source: LessonSource, signals: Signals, lead: string | undefined): Judged {
  const text = plain(sentence);
  const above = plain(lead ?? "");
  const asks = isQuestion(text);
  const lasting = signals.has("lasting", text) || signals.has("lasting", above);
  const passing = signals.has("moment", text) || signals.has("moment", above);
  if (signals.has("reported", text)) return { kind: "decision", worth: 0 };
  if (lasting && (!asks || /^(?:can|could|would|will) you/.test(text))) return { kind: "rule", worth: passing ? 6 : 9 };
  if (asks || signals.has("guess", text)) return { kind: "decision", worth: 0 };
  const stands = signals.has("standing", text);
  if (stands && !passing) return { kind: "rule", worth: 8 };
  const own = byCues(text, signals);
  // "Don't commit yet" is of no use to a later session, even as a decision.
  if (passing && own.kind !== "cause")
    return { ...own, worth: own.kind === "open" && !signals.has("steering", text) ? own.worth : 0 };
  if (signals.has("noise", text) && !signals.has("steering", text)) return { ...own, worth: 0 };
  if (own.worth >= 3 && (own.kind !== "open" || text.length > 30)) return { ...own, worth: own.worth + 1 };
  if (stands || signals.has("steering", text))
    return { kind: "decision", worth: (source === "prompt" ? 4.2 : 5) + own.worth / 3 };
  return { ...own, worth: 0 };
}
