import { oneLine } from "../../base/wording.ts";
import { withoutMarks } from "../../model/documents/stamp.ts";
import { isComposedRecap } from "./recap-phrases.ts";

/** Where an entry's own words may start: after a bullet, a checkbox, a heading mark, a time or a label. */
const STARTS = /^(?:> ?)*(?:#{1,6}|[-*+]|\d+[.)]) |[\]:](?:\*\*)? |\*\* |\d:\d\d(?::\d\d)? |^\d{4}-\d\d-\d\d /g;
const MAX_LEAD = 100;

/** The words of some files, to tell whether a copy of an entry still says what the entry says. */
export class Wordings {
  private readonly lines: string;
  private readonly flat: string;
  private readonly sources: string;
  private readonly entries = new Set<string>();

  constructor(texts: string[]) {
    const lines = texts.flatMap((text) => withoutMarks(text).split(/[\r\n]+/)).flatMap((line) => oneLine(line) || []);
    this.lines = lines.join("\n");
    this.flat = lines.join(" ");
    this.sources = lines.filter((line) => !isComposedRecap(line)).join(" ");
    for (const line of lines) {
      this.entries.add(line);
      for (const { 0: lead, index } of line.slice(0, MAX_LEAD).matchAll(STARTS)) {
        this.entries.add(line.slice(index + lead.length));
      }
    }
  }

  /** Whether an entry has just these words. Part of a line does not count: "Use X" is not "Never: do not Use X". */
  says(text: string): boolean {
    if (this.entries.has(text)) return true;
    if (text.endsWith("…")) return this.flat.includes(text.slice(0, -1));
    return this.flat.includes(text) && !this.lines.includes(text);
  }

  /** Whether the words are anywhere but in a recap that was composed from the rest. */
  mentions(text: string): boolean {
    return this.sources.includes(text.replace(/…$/, ""));
  }
}
