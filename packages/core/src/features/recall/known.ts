import { utcDay } from "../../base/time.ts";
import { oneLine, printable, shorten, withDetails } from "../../base/wording.ts";
import { type Document, type Entry, fieldOf } from "../../model/documents/document.ts";
import { idOf } from "../../model/documents/ids.ts";
import { inertLine } from "../../model/documents/inert.ts";
import { decisionOf, supersededAmong } from "../../model/documents/schemas/decisions.ts";
import { noteDay, noteText } from "../../model/documents/schemas/notes.ts";
import type { Matchable } from "../../model/lessons/match-table.ts";
import { termsOf } from "../../model/lessons/terms.ts";
import { estimator } from "../../model/tokens/estimate.ts";
import type { StoredLesson } from "../../workspace/memory/lessons.ts";
import type { Reminder } from "./table.ts";

/** So that no one text takes a whole event's allowance. */
const MOST_TOKENS = 150;
const LONGEST = 700;
/** A lesson of this worth counts as much as a curated entry. */
const FULL_WORTH = 6;
/** What is about the moment belongs to the brief, which knows how old it is. */
const NOT_KNOWLEDGE = ["heading", "use", "blocker", "next", "recap"];

export function fitted(text: string, tokens: number): string {
  let short = text;
  while (estimator.count(short) > tokens) short = shorten(short, Math.floor(short.length * 0.85));
  return short;
}

function line(text: string, frame: (text: string) => string): Pick<Reminder, "text" | "tokens"> {
  const whole = `- ${inertLine(printable(frame(fitted(shorten(oneLine(text), LONGEST), MOST_TOKENS))))}`;
  return { text: whole, tokens: estimator.count(whole) };
}

/** A lesson is cpr's guess, so it is a dated quotation with the id that `cpr forget` takes, and never an order. */
export function lessonItem(lesson: StoredLesson, about: string[], stamp: string): Matchable<Reminder> {
  const { id, text, by, time, session, path, files, worth } = lesson;
  const said = line(text, (short) => `"${short}" (${by}, ${utcDay(time)}, ${id})`);
  const weight = Math.sqrt(Math.min(worth / FULL_WORTH, 1));
  return { value: { ...said, id, session, time, digest: [path, stamp] }, text, files, about, group: path, weight };
}

function wordsOf(entry: Entry, schema: string): string {
  if (entry.kind === "decision") {
    const { title, rationale } = decisionOf(entry);
    return withDetails(title, { why: rationale, impact: fieldOf(entry, "impact") });
  }
  if (entry.kind === "pattern" || entry.kind === "failure") {
    const details = entry.fields.filter(({ name }) => !/^(?:date|last used|success rate|time wasted)$/.test(name));
    return withDetails(entry.title, Object.fromEntries(details.map(({ name, value }) => [name, value])));
  }
  return schema === "notes" ? noteText(entry) : [entry.title, ...entry.text.split("\n").slice(1)].join("\n");
}

/** What a file of curated memory says that still holds. The text of a topic file counts, entry or not. */
export function entryItems(document: Document, label: string): Matchable<Reminder>[] {
  const { name } = document.schema;
  const superseded = supersededAmong(document.entries.filter(({ kind }) => kind === "decision"));
  const hasProse = name === "topic" || name === "markdown";
  return document.parts.flatMap((entry) => {
    const { kind, author, checked, section } = entry;
    const isOver = superseded.has(entry) || checked || fieldOf(entry, "resolved");
    if (isOver || NOT_KNOWLEDGE.includes(kind) || (kind === "text" && !hasProse)) return [];
    const text = wordsOf(entry, name)
      .replace(/<!--[\s\S]*?-->/g, "")
      .slice(0, 4 * LONGEST);
    if (termsOf(text).length === 0) return [];
    const id = idOf(entry);
    const day = kind === "decision" ? decisionOf(entry).time?.slice(0, 10) : name === "notes" && noteDay(entry);
    const source = [kind === "text" ? `${label}:${entry.from + 1}` : label, author, day, kind !== "text" && id];
    const said = line(text, (short) => `${short} (${source.filter(Boolean).join(", ")})`);
    const about = hasProse ? termsOf(section.join(" ")) : [];
    return { value: { ...said, id }, text, about, group: hasProse ? label : undefined };
  });
}
