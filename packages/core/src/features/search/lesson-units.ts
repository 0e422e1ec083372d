import { utcDay } from "../../base/time.ts";
import { oneLine, shorten } from "../../base/wording.ts";
import { sectionKey } from "../../model/session-log/log-layout.ts";
import { parseSessionLog } from "../../model/session-log/log-parse.ts";
import type { Unit } from "../../ports/search-index.ts";
import { lessonsIn } from "../../workspace/memory/lesson-rows.ts";
import type { SearchedFile } from "./areas.ts";
import { mentionedFiles } from "./mentions.ts";
import { lessonWeight } from "./weights.ts";

/** The lines under a digest's heading for lessons, from 0 with the end exclusive. */
function section(lines: string[]): [from: number, to: number] {
  const from = lines.findIndex((line) => /^#{1,3} /.test(line) && sectionKey(line) === "lessons");
  const to = lines.findIndex((line, index) => index > from && /^#{1,3} /.test(line));
  return from < 0 ? [0, 0] : [from, to < 0 ? lines.length : to];
}

/** Every other line keeps its number. */
export function withoutLessons(lines: string[]): string[] {
  const [from, to] = section(lines);
  return lines.map((line, index) => (index >= from && index < to ? "" : line));
}

/** The line, from 0, on which a lesson of this digest starts. */
export function lineOfLesson(lines: string[], text: string): number {
  const [from, to] = section(lines);
  const on = (words: string): number => lines.slice(from, to).findIndex((line) => oneLine(line).includes(words));
  return from + Math.max([text, text.slice(0, 30)].map(on).find((line) => line >= 0) ?? 0, 0);
}

export function lessonUnits({ path }: SearchedFile, lines: string[]): Unit[] {
  if (section(lines)[1] === 0) return [];
  const log = parseSessionLog(lines.join("\n"));
  return lessonsIn(log, path).map(({ id, kind, by, text, time, branch, files, session, worth }) => {
    const line = lineOfLesson(lines, text) + 1;
    return {
      group: `lesson:${id}`,
      origin: `session:${session}`,
      id,
      kind: "lesson",
      level: "L3",
      title: shorten(`The ${by} said (${kind}): ${text}`, 120),
      context: shorten(log.topic, 200),
      line,
      text,
      zones: [{ line, weight: lessonWeight(worth) }],
      branch,
      day: time ? utcDay(time) : undefined,
      files: [...new Set([...files, ...mentionedFiles(text)])],
    };
  });
}
