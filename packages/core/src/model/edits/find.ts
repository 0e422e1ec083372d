import { CprError } from "../../base/errors.ts";
import { shorten } from "../../base/wording.ts";
import { type Document, type Entry, normalise } from "../documents/document.ts";
import { idOf } from "../documents/ids.ts";
import { shownDocument, shownText } from "../documents/shown.ts";

interface Wanted {
  /** Such as "task", for messages. */
  noun: string;
  /** The command that lists them. */
  listedBy: string;
  /** Which entries are of this kind. The default is all. */
  among?(entry: Entry): boolean;
  titleOf?(entry: Entry): string;
  /** Among several matches, those that are still live win. */
  isLive?(entry: Entry): boolean;
}

/** The one entry that a person means: by id, else by its whole text, else by a part of it. */
function findEntry(entries: Entry[], typed: string, wanted: Wanted): Entry {
  const { noun, listedBy, titleOf = (entry): string => entry.title, isLive = (): boolean => true } = wanted;
  const text = normalise(typed);
  const title = (entry: Entry): string => normalise(titleOf(entry), entry.checked);
  const tests: ((entry: Entry) => boolean)[] = [
    (entry) => idOf(entry) === text.replace(/^cpr:/, ""),
    (entry) => title(entry) === text,
    (entry) => text !== "" && title(entry).includes(text),
  ];
  const all = tests.map((test) => entries.filter(test)).find((matches) => matches.length > 0) ?? [];
  const matches = all.some(isLive) ? all.filter(isLive) : all;
  const [first] = matches;
  if (!first) throw new CprError(`No ${noun} matches "${shorten(typed, 80)}". \`${listedBy}\` lists them.`);
  // Two entries typed with the same words have the same id, so there is nothing to choose by.
  if (matches.every(({ key }) => key === first.key)) return first;
  const choices = matches.slice(0, 10).map((entry) => `\n  ${idOf(entry)}  ${shorten(titleOf(entry), 80)}`);
  throw new CprError(`More than one ${noun} matches "${shorten(typed, 80)}". Give its id:${choices.join("")}`);
}

export interface Found {
  /** The entry to edit. */
  stored: Entry;
  /** The same as it is listed, without secrets. Only its id and words may be repeated. */
  shown: Entry;
}

/** Looks among the entries as they are listed, so that their ids match and no message or guess reveals a secret. */
export async function findShown(document: Document, typed: string, wanted: Wanted): Promise<Found> {
  const byLine = new Map(document.entries.map((entry) => [entry.from, entry]));
  const storedOf = ({ from }: Entry): Entry => byLine.get(from) as Entry;
  const { entries } = await shownDocument(document);
  const listed = entries.filter((entry) => byLine.has(entry.from) && (wanted.among?.(entry) ?? true));
  const isLive = (entry: Entry): boolean => wanted.isLive?.(storedOf(entry)) ?? true;
  const shown = findEntry(listed, await shownText(typed), { ...wanted, isLive });
  return { stored: storedOf(shown), shown };
}
