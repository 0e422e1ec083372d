import type { Document } from "../../model/documents/document.ts";
import { appendBlock, endOfSection, insertBlock } from "../../model/documents/edit.ts";
import type { Block, Outline } from "../../model/documents/outline.ts";
import { withoutMarks } from "../../model/documents/stamp.ts";
import { textOf } from "../../workspace/archive/moves.ts";
import { gistOf } from "../../workspace/archive/supplied.ts";
import { categoryOf, headingName, type Learning } from "./learnings.ts";

export interface Filing {
  document: Document;
  added: { section: string; text: string }[];
  /** What the file, or an earlier learning, already says. */
  repeated: string[];
}

const learningGist = (text: string): string => gistOf(gistOf(withoutMarks(text)).replace(/^(?:status|next): /, ""));

/** Each item, paragraph and sentence of a file, however it is wrapped. */
function gistsIn(outline: Outline, blocks: Block[] = outline.blocks): string[] {
  return blocks.flatMap((block) => {
    if (block.type === "heading") return [];
    const whole = learningGist(textOf(outline, block));
    const sentences = block.type === "paragraph" ? whole.split(/(?<=[.!?]) /).map(gistOf) : [];
    return [whole, ...sentences, ...gistsIn(outline, block.children)];
  });
}

/** The file's own section for this heading. One that is on its way to the archive is no home for anything new. */
function existingSection({ blocks }: Document, wanted: string): Block | undefined {
  const homes = blocks.filter(
    ({ level, section, heading }) =>
      level > 0 && ![...section, heading].some((name) => /\(archivable\)|^\W*session notes\b/i.test(name)),
  );
  const category = categoryOf(wanted);
  return (
    blocks.find(
      ({ level, heading }) => level > 1 && heading === wanted && /^session notes \(|\(archivable\)/i.test(wanted),
    ) ??
    homes.find(({ heading }) => headingName(heading) === headingName(wanted)) ??
    (category && homes.find(({ heading }) => categoryOf(heading) === category))
  );
}

function placeOf(document: Document, { heading, text }: Learning, today: string): { section: string; text: string } {
  const notes = `Session Notes (${today})`;
  if (!heading || headingName(heading) === "session notes") return { section: notes, text };
  const existing = existingSection(document, heading);
  if (existing) return { section: existing.heading, text };
  const category = categoryOf(heading);
  if (!category?.label) return { section: category?.heading ?? heading, text };
  return { section: notes, text: text.replace(/^\s*(?:[-*+]|\d+[.)])\s+(?:\[[ xX]\]\s+)?/, `$&${category.label}: `) };
}

function joined(texts: string[]): string {
  const isItem = (text = ""): boolean => /^(?:[-*+]|\d+[.)])\s/.test(text);
  const gap = (index: number): string => (isItem(texts[index - 1]) && isItem(texts[index]) ? "\n" : "\n\n");
  return texts.map((text, index) => (index === 0 ? text : gap(index) + text)).join("");
}

/** Adds each learning to the end of its section, unless the file or one that it imports says it already. */
export function fileLearnings(original: Document, learnings: Learning[], today: string, imported: Outline[]): Filing {
  const known = new Set([original, ...imported].flatMap((outline) => gistsIn(outline)));
  const added: Filing["added"] = [];
  const repeated: string[] = [];
  for (const learning of learnings) {
    const gist = learningGist(learning.text);
    if (known.has(gist)) repeated.push(learning.text);
    else added.push(placeOf(original, learning, today));
    known.add(gist);
  }
  let document = original;
  for (const section of new Set(added.map((each) => each.section))) {
    const text = joined(added.filter((each) => each.section === section).map((each) => each.text));
    const heading = existingSection(document, section);
    document = heading
      ? insertBlock(document, endOfSection(document, heading), text)
      : appendBlock(document, `## ${section}\n\n${text}`);
  }
  return { document, added, repeated };
}
