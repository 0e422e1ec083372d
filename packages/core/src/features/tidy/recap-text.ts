import { oneLine, shorten } from "../../base/wording.ts";
import { type Document, type Entry, fieldOf } from "../../model/documents/document.ts";
import { decisionOf, supersededAmong } from "../../model/documents/schemas/decisions.ts";
import { liveNotes, type NoteKind, noteText } from "../../model/documents/schemas/notes.ts";
import { completedOn, type TaskStatus, taskStatus } from "../../model/documents/schemas/todo.ts";

const PER_SENTENCE = 3;
const PHRASE_LENGTH = 160;

export interface RecapSources {
  notes: Document;
  tasks: Document;
  decisions: Document;
}

function sentence(lead: string, phrases: string[], limit = PER_SENTENCE): string[] {
  const distinct = [...new Set(phrases.map((phrase) => oneLine(phrase).replace(/[.;:]$/, "")).filter(Boolean))];
  const shown = distinct.slice(0, limit).map((phrase) => shorten(phrase, PHRASE_LENGTH));
  return shown.length > 0 ? [`${lead}: ${shown.join("; ")}.`] : [];
}

/** A few sentences on where the work stands, in the memory's own words. Undefined if there is nothing to say. */
export function composeRecap({ notes, tasks, decisions }: RecapSources, today: string): string | undefined {
  const noted = (kind: NoteKind): string[] => liveNotes(notes, kind).map((note) => noteText(note).split("\n")[0] ?? "");
  const having = (status: TaskStatus): Entry[] => tasks.entries.filter((task) => taskStatus(task) === status);
  const titles = (entries: Entry[]): string[] => entries.map(({ title }) => title);

  const superseded = supersededAmong(decisions.entries);
  const inForce = decisions.entries.filter((entry) => !superseded.has(entry)).map(decisionOf);
  inForce.reverse().sort((a, b) => (b.time ?? "").localeCompare(a.time ?? "", "en"));
  const done = having("done").reverse();
  done.sort((a, b) => (completedOn(b) ?? "").localeCompare(completedOn(a) ?? "", "en"));
  const blocked = having("blocked").map((task) => {
    const blocker = fieldOf(task, "blocked by");
    return blocker ? `${task.title} (${blocker})` : task.title;
  });

  const sentences = [
    ...sentence("Working on", noted("context"), 1),
    ...sentence(
      "Decided",
      inForce.map(({ title }) => title),
    ),
    ...sentence("Found", noted("discovery"), 2),
    ...sentence("Done", titles(done), 2),
    ...sentence("Current focus", titles(having("in-progress"))),
    ...sentence("Blocked", [...noted("blocker"), ...blocked]),
    ...sentence("Next", [...noted("next"), ...titles(having("pending"))]),
  ];
  return sentences.length > 0 ? `As of ${today}. ${sentences.join(" ")}` : undefined;
}
