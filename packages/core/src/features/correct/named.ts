import { CprError, UsageError } from "../../base/errors.ts";
import { oneLine, shorten } from "../../base/wording.ts";
import { normalise } from "../../model/documents/document.ts";

const MAX_CHOICES = 10;

/** Something that a person can name: an entry, a lesson, or a record of what was forgotten. */
export interface Named {
  id: string;
  kind: string;
  text: string;
  /** Its other ids and wordings: a lesson's repeats, or an entry's details. */
  otherIds?: string[];
  otherTexts?: string[];
  /** Among several matches, those that are still live win. */
  live: boolean;
}

export interface Search<T> {
  noun: string;
  listedBy: string;
  /** Whether `other` goes wherever `one` does, so that there is nothing to choose between them. */
  covers?(one: T, other: T): boolean;
}

/** Words are copied from the brief, which puts lessons in quotes and may leave out Markdown's marks. */
const plain = (text: string): string => normalise(text.replace(/[`*"“”]/g, "")).replace(/[.。…]+$/, "");

/** The one that a person means: by id, else by its whole text, else by a part of it, else by all of the words. */
export function findNamed<T extends Named>(all: T[], typed: string, { noun, listedBy, covers }: Search<T>): T {
  const wanted = plain(typed);
  if (!wanted) throw new UsageError(`Give the id of the ${noun}, or some of its words.`);
  const id = wanted.replace(/^cpr:/, "");
  const texts = new Map(all.map((each) => [each, [each.text, ...(each.otherTexts ?? [])].map(plain)]));
  const some = (test: (text: string) => boolean) => (each: T) => texts.get(each)?.some(test);
  const words = wanted.split(" ");
  const tests = [
    (each: T) => each.id === id,
    (each: T) => each.otherIds?.includes(id),
    some((text) => text === wanted),
    some((text) => text.includes(wanted)),
    some((text) => words.length > 1 && words.every((word) => text.split(/[\s,;:.!?()]+/).includes(word))),
  ];
  const matched = tests.map((test) => all.filter(test)).find((matches) => matches.length > 0) ?? [];
  const matches = matched.some(({ live }) => live) ? matched.filter(({ live }) => live) : matched;
  const choices: T[] = [];
  for (const match of matches) {
    const isCovered = choices.slice(0, MAX_CHOICES).some((one) => covers?.(one, match));
    if (!isCovered) choices.push(match);
  }
  const [first] = choices;
  const quoted = `"${shorten(oneLine(typed), 80)}"`;
  if (!first) throw new CprError(`No ${noun} matches ${quoted}. \`${listedBy}\` gives ids.`);
  if (choices.length === 1) return first;
  const listed = choices
    .slice(0, MAX_CHOICES)
    .map((each) => `\n  ${each.id}  ${each.kind}: ${shorten(oneLine(each.text), 70)}`);
  const more = choices.length > MAX_CHOICES ? `\n  and ${choices.length - MAX_CHOICES} more` : "";
  const how = choices.every((each) => each.id === first.id) ? "more of its words" : "its id";
  throw new CprError(
    `More than one ${noun} matches ${quoted}. Nothing was changed. Give ${how}:${listed.join("")}${more}`,
  );
}
