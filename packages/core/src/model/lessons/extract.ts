import { memo } from "../../base/memo.ts";
import { type Candidate, CLEAR_WORTH, isUsers, type LessonSource, type Message } from "./lesson.ts";
import { type Block, blocksOf, sentencesOf } from "./prose.ts";
import { plain, type Signal, type Signals, signalsFor } from "./signals.ts";
import { filesIn, termsOf } from "./terms.ts";
import {
  isQuestion,
  type Judged,
  judgeAgent,
  judgeLead,
  judgeUser,
  namesIn,
  STRONG,
  STRONG_FROM_USER,
  TELLING,
  TELLING_FROM_USER,
} from "./worth.ts";

const LEAST_WORTH = 2.7;
const MOST_SENTENCES = 3;
const LONGEST_PASSAGE = 420;
/** Of a longer message only this much is read: the rest is a paste or a dump. */
const LONGEST_MESSAGE = 60_000;
const MOST_PER_MESSAGE = 10;
/** A shorter list item says too little without the line above it. */
const SHORT_ITEM = 70;
const LONGEST_LEAD = 120;

const EXPLAINING = ["reason", "leaning"] as const;
const FINDING: Judged = { kind: "cause", worth: 2.2 };

interface Passage extends Judged {
  text: string;
}

/** How one block is read. */
interface Reading {
  source: LessonSource;
  signals: Signals;
  /** A block with none of these is passed over. */
  cues: readonly Signal[];
  /** What its place in the message says of it. */
  gist: Judged | undefined;
  /** The list that it announces. */
  following: string[];
}

/** A CJK character says about as much as three letters. */
const lengthOf = (text: string): number => text.length + 2 * (text.match(/[ぁ-鿿가-힣]/g)?.length ?? 0);

/** The run of sentences around the one at `index` that makes sense alone. */
function spanAround(
  index: number,
  sentences: string[],
  worths: number[],
  alone: boolean,
  signals: Signals,
): [number, number] {
  let [from, to] = [index, index + 1];
  const says = (at: number, signal: "leaning" | "narration"): boolean =>
    signals.has(signal, plain(sentences[at] ?? ""));
  const isThin = (): boolean => termsOf(sentences.slice(from, to).join("")).length < 7;
  const fits = (at: number): boolean => {
    const sentence = sentences[at];
    if (sentence === undefined || to - from === MOST_SENTENCES || (worths[at] ?? 0) === -Infinity) return false;
    const length = lengthOf(sentences.slice(from, to).join("") + sentence);
    return length <= LONGEST_PASSAGE && !isQuestion(sentence) && !says(at, "narration") && termsOf(sentence).length > 1;
  };
  while (says(from, "leaning") && fits(from - 1)) from--;
  // A rule is quoted with no more than its reason: the request beside it does not stand.
  if (alone)
    return [
      from,
      to + (signals.has(EXPLAINING, plain(sentences[to] ?? "")) && (worths[to] ?? 0) < 4 && fits(to) ? 1 : 0),
    ];
  while (((worths[to] ?? 0) >= 1.5 || isThin() || says(to, "leaning")) && fits(to)) to++;
  if (((worths[from - 1] ?? 0) >= 1.5 || isThin()) && fits(from - 1)) from--;
  return [from, to];
}

/** The list that a passage ending in a colon announces. */
function announced(blocks: Block[], at: number): string[] {
  const items = blocks.slice(at + 1, at + MOST_SENTENCES);
  const end = items.findIndex(({ item, text }) => !item || text.length > LONGEST_LEAD);
  return items.slice(0, end < 0 ? undefined : end).map(({ text }) => text);
}

/** What follows "I see -" or "Interesting!". */
function afterInsight(text: string, signals: Signals): string | undefined {
  const opener = signals.pattern("insight").exec(text.slice(0, 60).toLowerCase())?.[0];
  const mark = opener && /^(?:[.!,:]\s|\s?[-–—]\s?|[。！，：])\s*/.exec(text.slice(opener.length))?.[0];
  return mark ? text.slice(opener.length + mark.length) : undefined;
}

function passagesOf(block: Block, { source, signals, cues, gist, following }: Reading): Passage[] {
  const byUser = isUsers(source);
  const lead = block.lead && block.lead.length <= LONGEST_LEAD ? block.lead : undefined;
  const leadSays = lead && !byUser ? judgeLead(lead, signals) : undefined;
  const tells = (text: string): boolean => signals.has(cues, plain(text));
  if (!leadSays && !gist && !(byUser ? lead || sentencesOf(block.text).some(tells) : tells(block.text))) return [];

  const finding = byUser ? undefined : afterInsight(block.text, signals);
  const sentences = sentencesOf(finding ?? block.text);
  const opening = leadSays ?? (finding === undefined ? gist : FINDING);
  const judged = sentences.map((sentence, index) =>
    byUser
      ? judgeUser(sentence, source, signals, lead)
      : judgeAgent(sentence, source, signals, index === 0 ? opening : undefined),
  );
  const worths = judged.map(({ worth }) => worth);
  const passages: Passage[] = [];
  for (const best of judged.filter(({ worth }) => worth >= 2).sort((a, b) => b.worth - a.worth)) {
    const index = judged.indexOf(best);
    if (worths[index] === -Infinity) continue;
    const [from, to] = spanAround(index, sentences, worths, best.kind === "rule", signals);
    const support = worths.slice(from, to).reduce((sum, worth) => sum + Math.max(worth, 0), -best.worth);
    worths.fill(-Infinity, from, to);
    let worth = best.worth + Math.min(1.5, support / 2.5);
    let text = sentences.slice(from, to).join("").trim();
    const leans = signals.has("leaning", plain(text));
    const needsLead = leans || leadSays || (block.item && lengthOf(text) < SHORT_ITEM);
    if (lead && from === 0 && needsLead && !signals.has("narration", plain(lead)))
      text = `${lead.replace(/[:：]$/, "")}: ${text}`;
    else if (leans) worth -= 1;
    if (/[:：]$/.test(text)) {
      // Under "From now on:" each item is a rule of its own.
      if (best.kind === "rule" && following.length > 0 && signals.has("lasting", plain(text))) continue;
      if (following.length === 0) worth -= byUser ? 2.5 : best.worth < 4 ? 1.5 : 0.5;
      text = `${text} ${following.join("; ")}`.replace(/[:：]? ?$/, "");
    }
    // "The issue is that the format is wrong" is of no use without the session around it.
    if (!byUser && namesIn(text) === 0)
      worth -= lengthOf(text) < 60 ? 4 : 0.2 + 0.5 * Math.max(0, 8 - termsOf(text).length);
    passages.push({ kind: best.kind, text, worth });
  }
  return passages;
}

/** A choice from the agent's options is a decision that only makes sense with its question. */
function choiceOf({ source, question, text }: Message): Passage[] {
  if (source !== "answer" || !question || text.includes("\n")) return [];
  return [
    {
      kind: "decision",
      text: `${sentencesOf(question).at(-1)?.replace(/\s+/g, " ").trim()} → ${text.trim()}`,
      worth: 4.3,
    },
  ];
}

/** A plan opens with what was decided, and the reply to a question with what was found. */
function gistOf({ source, question = "" }: Message): Judged | undefined {
  if (source === "plan") return { kind: "decision", worth: 2.5 };
  return source === "closing" && /[?？]/.test(question.slice(-300)) ? { kind: "cause", worth: 1.5 } : undefined;
}

/** A candidate if the passage is short enough to quote and says enough to be worth it. */
function finished({ kind, text, worth }: Passage, byUser: boolean): Candidate[] {
  const length = lengthOf(text);
  const net = Math.round(Math.min(10, worth - length / 400) * 10) / 10;
  if (net < LEAST_WORTH || length > LONGEST_PASSAGE + LONGEST_LEAD) return [];
  const leastTerms = kind === "rule" ? 1 : byUser || kind === "dead-end" ? 3 : 5;
  return termsOf(text).length < leastTerms ? [] : [{ kind, text, worth: net, files: filesIn(text) }];
}

/** An agent repeats its lists and summaries from turn to turn. */
const knownBlocks = memo<Candidate[]>(2000);

/** The passages of one message that a later session may need, best first. */
export function extractLessons(message: Message): Candidate[] {
  const { source, least = 0 } = message;
  const byUser = isUsers(source);
  const text = message.text.slice(0, LONGEST_MESSAGE);
  const signals = signalsFor(text);
  const choosy = least >= CLEAR_WORTH && source !== "answer" && source !== "refusal";
  const cues = byUser ? (choosy ? STRONG_FROM_USER : TELLING_FROM_USER) : choosy ? STRONG : TELLING;
  // Not for the user's words: many of their cues hold only at the start of a sentence.
  if (choosy && !byUser && !signals.has(cues, text.toLowerCase())) return [];
  const blocks = blocksOf(text, byUser, signals);
  const gist = choosy ? undefined : gistOf(message);
  const first = gist && blocks.find(({ text, item }) => !item && lengthOf(text) > SHORT_ITEM);
  const found = blocks.flatMap((block, at) => {
    const reading = {
      source,
      signals,
      cues,
      gist: block === first ? gist : undefined,
      following: /[:：]$/.test(block.text.slice(-1)) ? announced(blocks, at) : [],
    };
    const key = [
      source,
      signals.key,
      choosy,
      block === first,
      block.item,
      block.lead,
      block.text,
      ...reading.following,
    ];
    return knownBlocks(key.join("\n"), () => passagesOf(block, reading).flatMap((each) => finished(each, byUser)));
  });
  const choice = found.some(({ kind }) => kind === "rule")
    ? []
    : choiceOf(message).flatMap((each) => finished(each, true));
  // The choice holds the whole answer, so a bare piece of that says nothing more.
  const others = choice.length > 0 ? found.filter(({ kind }) => kind !== "decision") : found;
  return [...new Set([...others, ...choice])]
    .filter(({ worth }) => worth >= least)
    .sort((a, b) => b.worth - a.worth)
    .slice(0, MOST_PER_MESSAGE);
}
