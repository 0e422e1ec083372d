import type { Document, Entry } from "../../model/documents/document.ts";
import { RECAP } from "../../model/documents/schemas/notes.ts";
import { completedOn, taskStatus } from "../../model/documents/schemas/todo.ts";
import {
  dayIn,
  daysBetween,
  type HeadedSection,
  type Range,
  sectionTree,
  withNested,
} from "../../workspace/archive/moves.ts";

/** Text that is due for the archive. */
export interface Due extends Range {
  title: string;
  /** Its own date, which names its archive. */
  day: string | undefined;
}

const KEPT = /\((?:protected|pinned)\)/i;

/** The dated sections of NOTES.md older than `days`. One that holds something newer, protected or the recap stays. */
export function oldNotes(notes: Document, today: string, days: number): Due[] {
  const stays = ({ heading: { heading } }: HeadedSection): boolean => {
    const day = dayIn(heading);
    const isRecap = RECAP.pattern?.test(heading.replace(/^\W+/, ""));
    return isRecap || KEPT.test(heading) || (day !== undefined && daysBetween(day, today) <= days);
  };
  const among = (sections: HeadedSection[]): Due[] =>
    sections.flatMap((section) => {
      const { heading: title } = section.heading;
      const day = dayIn(title);
      if (KEPT.test(title)) return [];
      if (!day || withNested([section]).some(stays)) return among(section.children);
      return { from: section.from, to: section.to, title, day };
    });
  const roots = sectionTree(notes);
  const [first] = roots;
  // A date in the file's title says when the file was started.
  return among(roots.length === 1 && first?.heading.level === 1 && first.children.length > 0 ? first.children : roots);
}

/** Completed tasks but the newest `keep`. A step of a larger task, and a task with an open step, stay. */
export function oldTasks({ entries, blocks }: Document, keep: number): Due[] {
  const outermost = new Set(blocks.filter(({ type }) => type === "item").map(({ from }) => from));
  const finished = new Set<Entry>();
  let current: Entry | undefined;
  for (const entry of entries) {
    const done = taskStatus(entry) === "done";
    if (outermost.has(entry.from)) {
      current = entry;
      if (done && !entry.section.some((heading) => KEPT.test(heading))) finished.add(entry);
    } else if (current && entry.from < current.to && !done) finished.delete(current);
  }
  const due = [...finished].map((task) => ({
    from: task.from,
    to: task.to,
    title: task.title,
    day: completedOn(task),
  }));
  due.sort((a, b) => (a.day ?? "").localeCompare(b.day ?? "", "en"));
  return due.slice(0, Math.max(0, due.length - keep)).sort((a, b) => a.from - b.from);
}

/** Every part of the scratchpad but a plain title. Headings with nothing under them are not worth moving. */
export function scratchParts({ parts, blocks }: Document): Due[] {
  if (blocks.every(({ type }) => type === "heading" || type === "rule")) return [];
  const day = dayIn(blocks.map(({ heading }) => heading).join("\n"));
  return parts
    .filter(({ text }, index) => index > 0 || !/^# scratchpad\s*$/i.test(text))
    .map(({ from, to, title }) => ({ from, to, title, day }));
}
