import { oneLine, shorten } from "../../../base/wording.ts";

const CORRECTION =
  /^(?:no[,.!]|nope\b|wait[,.!]|stop[,.!]|actually\b|wrong\b|not (?:that|like|quite)\b|that(?:'s| is) (?:not|wrong)|(?:please )?(?:don't|do not|undo|revert)\b|i (?:said|meant|told you)\b)|\binstead\b|\bchanged my mind\b/i;

/** Whether a request reads as putting the agent right. It knows English only: others are plain requests. */
export function isCorrection(text: string): boolean {
  return CORRECTION.test(text.slice(0, 200));
}

/** Cut in the middle: after a long paste, the instruction often comes last. */
export function excerpt(text: string, length: number): string {
  if (text.length <= length) return text;
  const tail = text.slice(-Math.floor(length / 3)).replace(/^[\udc00-\udfff]/, "");
  return `${shorten(text, length - tail.length)} ${tail.trimStart()}`;
}

/** A command on one line. A commit message or a script is cut after its start. */
export function commandLine(command: string): string {
  const [first = "", ...rest] = command.trim().replaceAll("\\\n", " ").split("\n");
  const bodyFollows = rest.length > 0 && /git commit|<</.test(first);
  return shorten(oneLine(bodyFollows ? `${first} …` : [first, ...rest].join(" ").slice(0, 2000)), 200);
}

/** The first words of a request, up to the end of a sentence or a word, without a paste or what stands for an image. */
export function openingOf(text: string): string {
  const [words = ""] = text.slice(0, 400).split(/\n(?=```|diff --git |@@ )/, 1);
  const line = oneLine(words.replace(/\[Image(?: #\d+|: [^\]]*)?\]/g, " "));
  const sentence = /^.{20,}?[.!?。](?= |$)/.exec(line)?.[0] ?? line;
  if (sentence.length <= 80) return sentence.replace(/\.$/, "");
  return shorten(sentence, 80).replace(/(?<=.{40})[,;:]? \S*…$/, "…");
}
