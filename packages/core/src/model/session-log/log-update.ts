import { lineEnding } from "../documents/lines.ts";
import type { SessionLog } from "./log.ts";
import { formatSessionLog } from "./log-format.ts";
import { sectionKey } from "./log-layout.ts";
import { parseSessionLog } from "./log-parse.ts";
import { fenceTracker } from "./markdown.ts";

interface Section {
  key: string;
  /** With its heading, and the blank lines after it. */
  text: string;
}

function sectionsOf(source: string): Section[] {
  let current: Section = { key: "", text: "" };
  const sections = [current];
  const inCode = fenceTracker();
  for (const line of source.split(/(?<=\n)/)) {
    if (current.key !== "raw" && !inCode(line) && /^##[ \t]+\S/.test(line)) {
      const heading = line.slice(3).trim();
      current = { key: sectionKey(heading) ?? `## ${heading}`, text: "" };
      sections.push(current);
    }
    current.text += line;
  }
  return sections;
}

function textOf(sections: Section[], wanted: string): string {
  return sections.flatMap(({ key, text }) => (key === wanted ? text.trimEnd() : [])).join("\n\n");
}

/** The text of a log after a change. A section that says the same as before keeps its place and its bytes. */
export function updateSessionLog(source: string, log: SessionLog): string {
  const wanted = formatSessionLog(log);
  const plain = formatSessionLog(parseSessionLog(source));
  if (source === plain) return wanted;

  const [before, after] = [sectionsOf(plain), sectionsOf(wanted)];
  const ending = lineEnding(source);
  let result = sectionsOf(source);
  let previous = "";
  for (const key of new Set([...after, ...before].map((section) => section.key))) {
    const text = textOf(after, key);
    // Lines that are not fields move above the first section when a log is formatted, so those two go together.
    const moved =
      key === "" && textOf(before, "reference") !== textOf(after, "reference") && !hasSameLines(source, text);
    if (moved || text !== textOf(before, key)) {
      const at = result.findIndex((section) => section.key === key);
      const place = at >= 0 ? at : result.findLastIndex((section) => section.key === previous) + 1;
      result = result.filter((section) => section.key !== key);
      if (text) result.splice(place, 0, { key, text: `${text}\n\n`.replaceAll("\n", ending) });
    }
    if (text) previous = key;
  }
  const joined = result.map(({ text }, index) =>
    index === result.length - 1 || text.endsWith("\n") ? text : text + ending + ending,
  );
  const bom = source.startsWith("\uFEFF") && !joined[0]?.startsWith("\uFEFF") ? "\uFEFF" : "";
  return bom + joined.join("").trimEnd() + source.slice(source.trimEnd().length);
}

/** Whether what lies above a log's first section already has all these lines. */
function hasSameLines(source: string, text: string): boolean {
  const top = sectionsOf(source)[0]?.text ?? "";
  return text.split("\n").every((line) => top.includes(line));
}
