import { oneLine } from "../../base/wording.ts";
import type { Document, Entry } from "../documents/document.ts";
import { splitLines } from "../documents/lines.ts";
import { CONFLICT_MARK, stamped } from "../documents/stamp.ts";
import { type FileRef, SPACES } from "../spaces.ts";
import type { Cutting } from "./take-out.ts";

/** One record of `forgotten.md`. */
export interface Forgetting {
  time: string;
  /** `reworded` keeps the earlier words of an entry that is still there. */
  how: "forgot" | "reworded";
  /** An entry's kind, or `lesson`. */
  kind: string;
  id: string;
  text: string;
  /** Other words that went with it: a lesson's repeats, or the lessons that echo an entry. */
  also: string[];
  /** A lesson has none, since it stays in its digest. */
  entry?: Cutting & { file: FileRef };
}

const HEAD = /^(\d{4}-\d\d-\d\d\S*) (forgot|reworded) (.+?) ([a-z\d]{4,32}): (.*)$/;
const FROM = /^(\w+):(.+):(\d+)(?: after (\w+))?$/;

export function formatForgetting({ time, how, kind, id, text, also, entry }: Forgetting, recordId: string): string {
  const details = [
    ...also.map((each) => `Also: ${oneLine(each)}`),
    ...(entry
      ? [`From: ${entry.file.space}:${entry.file.path}:${entry.line}${entry.after ? ` after ${entry.after}` : ""}`]
      : []),
    ...(entry?.under ? [`Under: ${entry.under}`] : []),
    ...(entry?.source.replaceAll(` ${CONFLICT_MARK}`, "").split("\n") ?? []).map((line) => (line ? `> ${line}` : ">")),
  ];
  return stamped([`- ${time} ${how} ${kind} ${id}: ${oneLine(text)}`, ...details].join("\n  "), { id: recordId });
}

/** Oldest first, each with its lines in the file. */
export function forgettingsIn(document: Document): (Forgetting & { record: Entry })[] {
  const lines = splitLines(document.source);
  const found = document.entries.flatMap((record) => {
    const [, time = "", how, kind = "", id = "", text = ""] = HEAD.exec(record.title) ?? [];
    if (Number.isNaN(Date.parse(time))) return [];
    const below = lines.slice(record.from + 1, record.to).map(({ text }) => text.trimStart());
    const values = (lead: string): string[] =>
      below.flatMap((line) => (line.startsWith(lead) ? line.slice(lead.length).replace(/^ /, "") : []));
    const [, named, path = "", line, after] = FROM.exec(values("From:")[0] ?? "") ?? [];
    const space = SPACES.find((each) => each === named);
    const source = values(">").join("\n");
    const entry = space && {
      file: { space, path },
      kind,
      source,
      under: values("Under:")[0],
      line: Number(line),
      after,
    };
    return { time, how: how as Forgetting["how"], kind, id, text, also: values("Also:"), entry, record };
  });
  return found.sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
}
