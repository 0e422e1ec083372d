import { type Document, parseDocument } from "../../model/documents/document.ts";
import { insertBlock, replaceLines } from "../../model/documents/edit.ts";
import { trimmedEnd } from "../../model/documents/lines.ts";
import type { Block } from "../../model/documents/outline.ts";
import { fieldKey, sectionKey } from "../../model/session-log/log-layout.ts";
import { type HeadedSection, sectionTree, textOf, withNested } from "../../workspace/archive/moves.ts";
import { gistOf } from "../../workspace/archive/supplied.ts";

const FIELD = /^(?:[-*+] )?\*\*([^*:\n]{1,40}):\*\* (.*)$/;
/** What a later look at the same task or failure may rightly change. */
const PROGRESS = /^(?:still unresolved|times: \d+)$/;

const nameOf = ({ heading }: HeadedSection): string => sectionKey(heading.heading) ?? gistOf(heading.heading);
const sectionsOf = (log: Document): HeadedSection[] =>
  withNested(sectionTree(log)).filter(({ heading }) => heading.level === 2);
const blocksOf = (log: Document, { heading, to }: HeadedSection): Block[] =>
  log.blocks.filter(({ from, type }) => from >= heading.to && from < to && type !== "rule");
const endOf = (log: Document, section: HeadedSection): number => trimmedEnd(log.lines, section.from, section.to);

/** Sets one line of Quick Reference. An outcome that is replaced stays below the new one. */
function withField(log: Document, section: HeadedSection, line: string): Document {
  const [, name = "", value = ""] = FIELD.exec(line) ?? [];
  const key = fieldKey(name);
  const own = log.lines.slice(section.from, section.to).map(({ text }) => FIELD.exec(text));
  const index = own.findIndex((match) => match && fieldKey(match[1] ?? "") === key);
  const old = own[index]?.[2];
  if (old === undefined) return insertBlock(log, endOf(log, section), line);
  const at = section.from + index;
  if (old === value || key === "started" || key === "author" || key === "machine") return log;
  if (key === "outcome") return replaceLines(log, at, at + 1, `${line}\n- **Earlier outcome:** ${old}`);
  if (key !== "keywords" && key !== "projects") return replaceLines(log, at, at + 1, line);
  const words = new Set(`${old},${value}`.split(",").map((word) => word.trim()));
  return replaceLines(log, at, at + 1, `- **${name}:** ${[...words].join(", ")}`);
}

function withBlocks(log: Document, section: HeadedSection, texts: string[]): Document {
  const name = nameOf(section);
  const present = blocksOf(log, section).map((block) => ({ block, text: textOf(log, block) }));
  const gists = new Set(present.map(({ text }) => gistOf(text)));
  const byFirstLine = new Map(present.map((each) => [gistOf(each.text.split("\n", 1)[0] ?? ""), each]));
  const fresh: string[] = [];
  const updated = new Map<Block, string>();
  for (const text of texts) {
    const lines = text.split("\n").map(gistOf);
    const earlier = name === "tasks" || name === "failures" ? byFirstLine.get(lines[0] ?? "") : undefined;
    const covered = earlier?.text
      .split("\n")
      .every((line) => lines.includes(gistOf(line)) || PROGRESS.test(gistOf(line)));
    const described = name === "files" && [...gists].some((gist) => gist.startsWith(`${lines[0]}:`));
    if (earlier && covered) {
      // A tick stays: the digest may not know of one that was made by hand.
      if (earlier.text !== text && !/^- \[x\]/i.test(earlier.text)) updated.set(earlier.block, text);
    } else if (!gists.has(gistOf(text)) && !described) fresh.push(text);
  }
  let edited = log;
  if (fresh.length > 0) {
    const text = fresh.join(fresh.every((each) => each.startsWith("- ")) ? "\n" : "\n\n");
    // A reader of these wants the latest word first.
    const onTop = name === "resumeContext" || name === "lastReply";
    edited = insertBlock(log, (onTop && present[0]?.block.from) || endOf(log, section), text);
  }
  for (const [{ from, to }, text] of [...updated].sort(([a], [b]) => b.from - a.from)) {
    edited = replaceLines(edited, from, to, text);
  }
  return edited;
}

/** Adds to a session's log what a later version of it says besides. Its own text, hand edits included, stays. */
export function extendLog(existing: Document, later: string): Document {
  const next = parseDocument(existing.schema, later);
  let log = existing;
  for (const section of sectionsOf(next)) {
    const name = nameOf(section);
    const find = (wanted = name): HeadedSection | undefined => sectionsOf(log).find((each) => nameOf(each) === wanted);
    const texts = blocksOf(next, section).map((block) => textOf(next, block));
    const own = find();
    if (!own) log = insertBlock(log, find("raw")?.from ?? log.lines.length, textOf(next, section));
    else if (name !== "reference") log = withBlocks(log, own, texts);
    else for (const line of texts) log = withField(log, find() ?? own, line);
  }
  return log;
}

/** The log with another topic at the end of its title. */
export function retitled(log: Document, from: string, to: string): Document {
  const title = log.blocks.find(({ level }) => level === 1);
  const line = title && log.lines[title.from]?.text.trimEnd();
  if (!title || !from || from === to || !line?.endsWith(from)) return log;
  return replaceLines(log, title.from, title.from + 1, line.slice(0, -from.length) + to);
}
