import type { Shown } from "./fit.ts";
import type { Item, Part } from "./part.ts";
import { bare } from "./quotes.ts";

/** A task's status stands before its title. */
const STATUS = /^\[[a-z _-]+\] /;

/** The parts without the events whose entry is shown, or undefined if there are none. */
export function withoutEchoes(parts: Part[], shown: Map<Part, Shown[]>): Part[] | undefined {
  if (!parts.some(({ items }) => items[0]?.echoes)) return undefined;
  const entries = [...shown.values()]
    .flat()
    .flatMap(({ item }) => (item.id ? bare(item.text).replace(STATUS, "") : []));
  const isEcho = ({ echoes }: Item): boolean => {
    if (!echoes) return false;
    const words = bare(echoes);
    // An entry's details follow its title, and a long event is cut.
    const goesOn = (text: string): boolean => echoes.endsWith("…") || /^[.!?。]?(?:;|$)/.test(text.slice(words.length));
    return entries.some((text) => text.startsWith(words) && goesOn(text));
  };
  if (!parts.some(({ items }) => items.some(isEcho))) return undefined;
  return parts.map((part) =>
    part.items.some(isEcho) ? { ...part, items: part.items.filter((item) => !isEcho(item)) } : part,
  );
}
