import { shorten, withDetails } from "../../base/wording.ts";
import { type Document, type Entry, fieldOf } from "../../model/documents/document.ts";
import { fieldName } from "../../model/documents/fields.ts";
import { isAmong, othersThan, ownersOf } from "../../model/documents/owners.ts";
import type { DocumentSchema } from "../../model/documents/schema.ts";
import { decisionOf, supersededAmong, tentativeStatus } from "../../model/documents/schemas/decisions.ts";
import { labelOf, liveNotes, type NoteKind, noteDay, noteText } from "../../model/documents/schemas/notes.ts";
import { TASK_STATUSES, taskStatus } from "../../model/documents/schemas/todo.ts";
import { entryItem, withoutBullet } from "./entry-items.ts";
import type { Item, Part } from "./part.ts";
import { ageOf, hasFaded } from "./stale.ts";

type Me = () => string;

const LATEST_TASKS = 3;

/** For a part in full: the fields that its short form does not name. */
function otherFields({ fields }: Entry, named: string[]): Record<string, string> {
  const known = named.map(fieldName);
  return Object.fromEntries(fields.flatMap(({ name, value }) => (known.includes(name) ? [] : [[name, value]])));
}

/** `added` are the titles of the latest tasks, newest first. They come first, or a long list would hide them. */
export function taskPart({ entries }: Document, me: Me, whole: boolean, added: string[]): Part {
  const enclosing: Entry[] = [];
  const tasks = entries.map((entry) => {
    while ((enclosing.at(-1)?.to ?? Number.POSITIVE_INFINITY) <= entry.from) enclosing.pop();
    const parent = enclosing.at(-1);
    enclosing.push(entry);
    return { entry, parent, status: taskStatus(entry), owners: ownersOf(entry) };
  });
  const open = tasks.filter(({ status }) => status !== "done");
  // What only others have comes last, or the session would take it for its own work.
  const rank = ({ status, owners }: (typeof tasks)[number]): number =>
    TASK_STATUSES.indexOf(status) + (owners.length > 0 && !isAmong(me(), owners) ? TASK_STATUSES.length : 0);
  open.sort((a, b) => rank(a) - rank(b));
  const latest = added.flatMap((title) => open.find(({ entry }) => entry.title === title) ?? []).slice(0, LATEST_TASKS);
  const places = new Map(open.map((task, place) => [task, place]));
  const items = [...new Set([...open.slice(0, 1), ...latest, ...open])].map((task) => {
    const { entry, parent, status, owners } = task;
    const text = withDetails(`${status === "pending" ? "" : `[${status}] `}${entry.title}`, {
      owner: owners.length > 0 && othersThan(me(), owners).length > 0 ? owners.join(", ") : undefined,
      "part of": parent?.title,
      "blocked by": status === "blocked" ? fieldOf(entry, "blocked by") : undefined,
      needs: fieldOf(entry, "dependencies"),
      next: fieldOf(entry, "next action"),
      notes: fieldOf(entry, "notes"),
      ...(whole &&
        otherFields(entry, ["status", "owner", "assignee", "blocked by", "dependencies", "next action", "notes"])),
    });
    return { ...entryItem(entry, text, me), order: places.get(task) };
  });
  return { heading: "Open tasks", items, floor: 0.15, noun: ["task", "tasks"], more: "cpr todo list", view: "todos" };
}

export function decisionPart({ entries }: Document, me: Me, whole: boolean, here: string | undefined): Part {
  const superseded = supersededAmong(entries);
  const inForce = entries.filter((entry) => !superseded.has(entry)).map((entry) => ({ entry, ...decisionOf(entry) }));
  inForce.reverse().sort((a, b) => (a.time && b.time && a.time !== b.time ? (a.time < b.time ? 1 : -1) : 0));
  // More decisions are worth more than all of one's reasons.
  const brief = (text: string | undefined): string | undefined => (text && !whole ? shorten(text, 160) : text);
  const items = inForce.map(({ entry, title, time, rationale }) => {
    const text = withDetails(title, {
      status: tentativeStatus(entry),
      decision: brief(fieldOf(entry, "decision")),
      why: brief(rationale),
      ...(whole && {
        ...otherFields(entry, ["decision", "rationale", "why", "supersedes", "source id", "branch"]),
        made: time,
      }),
    });
    const branch = fieldOf(entry, "branch");
    const away = branch && branch !== here ? { branch, remark: ` (decided on branch ${branch})` } : {};
    return { ...entryItem(entry, text, me), ...away };
  });
  const noun: Part["noun"] = ["decision", "decisions"];
  return {
    heading: "Decisions in force",
    items,
    floor: 0.08,
    describes: "entries",
    noun,
    more: "cpr resume --decisions",
    view: "decisions",
  };
}

const NOTE_PARTS: [NoteKind | "note", group: string, noun: Part["noun"], floor: number][] = [
  ["blocker", "Blockers:", ["blocker", "blockers"], 0.04],
  ["next", "Next actions:", ["next action", "next actions"], 0.04],
  ["context", "Context:", ["line of context", "lines of context"], 0.01],
  ["discovery", "Discoveries:", ["discovery", "discoveries"], 0.02],
  ["note", "Other notes:", ["note", "notes"], 0.01],
  ["reference", "References:", ["reference", "references"], 0.005],
];

/** Newest first, however old. A blocker or a next action that was resolved is no longer one. */
function everyNote(document: Document, kind: NoteKind | "note"): Entry[] {
  if (kind === "blocker" || kind === "next") return liveNotes(document, kind, Number.POSITIVE_INFINITY);
  const noted = document.entries.filter(
    (entry) => entry.kind === kind && !/^(?:none|n\/a|nothing)\.?$/i.test(noteText(entry)),
  );
  const prose = document.parts.filter(
    (part) => kind === "note" && part.kind === "text" && !labelOf(part.title) && !/^(?:<!--|[-*_\s]*$)/.test(part.text),
  );
  return [...noted, ...prose].sort((a, b) => b.from - a.from);
}

/** The recap and the notes that still hold. With `whole`, older ones and loose prose too, which are else counted. */
export function noteParts(
  document: Document,
  me: Me,
  whole: boolean,
  times: { now: number; lastWork: number },
): Part[] {
  const shared = { heading: "Notes", more: "cpr resume --notes", view: "notes" } as const;
  const of = (kind: string): Entry[] => document.entries.filter((entry) => entry.kind === kind);
  const recap = of("recap").map((entry) => ({
    ...entryItem(entry, withoutBullet(entry.text), me),
    group: "Previously:",
  }));
  const notes = NOTE_PARTS.map(([kind, group, noun, floor]): Part => {
    const all = everyNote(document, kind);
    const ages = kind === "blocker" || kind === "next";
    const live = kind === "note" ? of(kind).reverse() : liveNotes(document, kind);
    const chosen = whole ? all : live.filter((entry) => !(ages && hasFaded(noteDay(entry), times.lastWork)));
    const items = chosen.map((entry): Item => {
      const item = entryItem(entry, withoutBullet(`- ${noteText(entry)}`), me);
      const day = noteDay(entry);
      return {
        ...item,
        remark: ages && day ? ageOf(day, times.now) : "",
        order: entry.from,
        group: day ? group.replace(":", ` (${day}):`) : group,
      };
    });
    // A next action may name a file that is still to be written.
    const describes = kind === "next" ? undefined : "entries";
    return { ...shared, items, older: Math.max(0, all.length - chosen.length), floor, noun, describes };
  });
  return [
    { ...shared, items: recap, floor: 0.05, noun: ["paragraph of the recap", "paragraphs of the recap"] },
    ...notes,
  ];
}

export function scratchPart({ entries }: Document, me: Me): Part {
  // A line in square brackets is a template's placeholder.
  const written = entries.filter(({ title }) => !/^\[[^\]]*\]$/.test(title));
  const items = written.reverse().map((entry) => ({
    ...entryItem(entry, withoutBullet(entry.text), me),
    group: entry.section.length > 1 ? `${entry.section.at(-1)}:` : undefined,
    order: entry.from,
  }));
  return {
    heading: "Scratchpad",
    items,
    floor: 0.03,
    noun: ["scratch note", "scratch notes"],
    more: "cpr scratch",
    view: "notes",
  };
}

/** Recorded dead ends, from `knowledge/failures/`. */
export function failureItems({ entries }: Document, me: Me, whole: boolean): Item[] {
  return entries
    .filter(({ kind }) => kind !== "use")
    .toReversed()
    .map((entry) => {
      const details = {
        problem: fieldOf(entry, "problem"),
        better: fieldOf(entry, "better approach"),
        ...(whole && otherFields(entry, ["problem", "better approach"])),
      };
      return entryItem(entry, withDetails(entry.title.replace(/^❌\s*/, ""), details), me);
    });
}

/** The live entries of a plugin's files. */
export function pluginPart({ brief, name }: DocumentSchema, documents: Document[], label: string, me: Me): Part {
  const live = documents.flatMap(({ entries }) => entries.filter((entry) => brief?.live?.(entry) ?? true));
  const items = live.reverse().map((entry) => {
    const fields = Object.fromEntries(entry.fields.map((field) => [field.name, field.value]));
    return entryItem(entry, entry.fields.length > 0 ? withDetails(entry.title, fields) : withoutBullet(entry.text), me);
  });
  return {
    heading: brief?.heading ?? name,
    items,
    floor: 0.05,
    noun: [`${name} entry`, `${name} entries`],
    more: `cpr show ${label}`,
  };
}
