import { shorten } from "../../base/wording.ts";
import { RULES } from "./lesson-parts.ts";
import type { Item, Part } from "./part.ts";
import type { Brief } from "./render.ts";

/** What a session has been told: each item by its heading and words. */
export type Told = [heading: string, text: string][];

/** Under these headings, something that is gone has been finished or withdrawn, which the reader has to hear. */
const WITHDRAWN_FROM = [RULES, "Profile", "Memory", "Private memory", "Open tasks", "Decisions in force"];
/** A session moves down these as others follow it, which is no news. */
const HISTORY = ["Last session", "A teammate's session", "Earlier sessions", "Failed attempts"];

const wordsOf = ({ text, suffix = "" }: Item): string => shorten(text, 2000) + suffix;

export function toldBy({ shown }: Brief): Told {
  return shown.map(({ part, item }) => [part.heading, wordsOf(item)]);
}

/** The lessons and entries that it shows whole, which no reminder needs to bring. */
export function idsShown({ shown }: Brief): string[] {
  return shown.flatMap(({ item, cut }) => (item.id && !cut ? item.id : []));
}

/** All that a full brief of these parts could tell. */
function everything(parts: Part[]): Told {
  return parts.flatMap(({ heading, items }) => items.map((item): Told[number] => [heading, wordsOf(item)]));
}

/** For a session whose old brief is still in its context: what `current` adds to it, and what no longer holds. */
export function changedParts(parts: Part[], current: Brief, told: Told, reader: string | undefined): Part[] {
  const keyOf = (heading: string, text: string): string => `${HISTORY.includes(heading) ? "" : heading}\n${text}`;
  const known = new Set(told.map(([heading, text]) => keyOf(heading, text)));
  const live = new Set(everything(parts).map(([heading, text]) => keyOf(heading, text)));
  const shown = new Set(current.shown.flatMap(({ item }) => (item.session && item.session === reader ? [] : item)));
  const added = parts.map((part) => ({
    ...part,
    older: 0,
    items: part.items.filter((item) => shown.has(item) && !known.has(keyOf(part.heading, wordsOf(item)))),
  }));
  const items = told
    .filter(([heading, text]) => WITHDRAWN_FROM.includes(heading) && !live.has(keyOf(heading, text)))
    .map(([heading, text]) => ({ text: shorten(text, 120), group: `${heading}:`, verbatim: true }));
  return [
    ...added,
    { heading: "Since finished, changed or removed", items, floor: 0.2, noun: ["change", "changes"], more: "cpr log" },
  ];
}

/** What the session knows once it has also been told of the changes. */
export function toldAfter(parts: Part[], current: Brief, told: Told): Told {
  const live = new Set(everything(parts).map((pair) => pair.join("\n")));
  const kept = told.filter((pair) => live.has(pair.join("\n")) || !WITHDRAWN_FROM.includes(pair[0]));
  return [...new Map([...kept, ...toldBy(current)].map((pair) => [pair.join("\n"), pair])).values()];
}
