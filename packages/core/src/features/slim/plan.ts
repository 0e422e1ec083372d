import { posix } from "node:path";
import { UsageError } from "../../base/errors.ts";
import { type Block, type Outline, outlineOf } from "../../model/documents/outline.ts";
import { proseLines } from "../../model/documents/prose.ts";
import type { Tokenizer } from "../../model/tokens/tokenizer.ts";
import { linesOf, pinnedWithContext } from "./binding.ts";
import { givesOrder, isBinding, ordersOnOccasion } from "./orders.ts";
import { type Move, renderFiles } from "./render.ts";
import { isNamed, type Overrides, plainHeading, type Section, sectionsOf } from "./sections.ts";
import { pointerTo, subjectsOf, topicsOf } from "./topics.ts";

/** Other tools find the text that they manage by such comments. */
const MARKER = /^\s*<!--.*(?<![a-z])(?:begin|start|end)(?![a-z])/i;
/** A topic moves only if it takes away this many times what its pointer adds. */
const WORTH = 1.5;

export interface SlimRequest extends Overrides {
  /** From the project root, with `/` between names, like `dir`. */
  path: string;
  text: string;
  dir: string;
  /** The names of the files already in `dir`. */
  taken: string[];
  tokenizer: Tokenizer;
  /** The lines that import another file, which works only where the agent loads it. */
  importLines(outline: Outline): number[];
  /** Puts what stays into shorthand. */
  shorten?(text: string): string;
}

export interface TopicFile {
  path: string;
  text: string;
  tokens: number;
  sections: string[];
  pointer: string;
}

export interface SlimPlan {
  path: string;
  original: string;
  text: string;
  topics: TopicFile[];
  /** The outermost sections that stay whole. */
  kept: { section: string; reason: string }[];
  /** How many lines of the moved sections stay as well. */
  keptLines: number;
  /** The lines that tell the agent to do something and move all the same, counted from 1. */
  movedOrders: { line: number; text: string; to: string }[];
  tokens: { before: number; afterMoving: number; after: number };
}

function checkNames(request: SlimRequest, sections: Section[]): void {
  for (const name of [...(request.keep ?? []), ...(request.move ?? [])]) {
    const section = sections.find(({ heading }) => isNamed([name], heading));
    if (!section) throw new UsageError(`${request.path} has no heading "${name}".`);
    if (section.stays && request.move?.includes(name)) {
      throw new UsageError(`"${name}" cannot move: it is protected, kept, the title or the list of pointers.`);
    }
  }
}

/** A line with the next one's first words, since a wrapped paragraph may break between "do" and "not". */
function runningOn(prose: string[], index: number): string {
  const line = prose[index] ?? "";
  const next = /^[\s>]*(\p{Ll}\S*(?: \S+){0,3})/u.exec(prose[index + 1] ?? "")?.[1];
  return next && /\p{L}[*_]*\s*$/u.test(line.slice(-10)) ? `${line} ${next}` : line;
}

function freeName(name: string, taken: Set<string>): string {
  let file = `${name}.md`;
  for (let number = 2; taken.has(file); number++) file = `${name}-${number}.md`;
  return file;
}

/** Works out what can leave an instruction file, and the text of every file afterwards. It writes nothing. */
export function planSlim(request: SlimRequest): SlimPlan {
  const { path, text, tokenizer } = request;
  const outline = outlineOf(text);
  const lines = outline.lines.map((line) => line.text);
  const sections = sectionsOf(outline.blocks, lines, request);
  checkNames(request, sections);

  const prose = proseLines(outline);
  const imports = new Set(request.importLines(outline));
  const pins = lines.map((line, index) => imports.has(index) || isBinding(line, runningOn(prose, index)));
  const tokensOn = (numbers: number[]): number => tokenizer.count(numbers.map((line) => lines[line]).join("\n"));
  const span = ({ heading, to }: Section): number[] => linesOf({ from: heading.from, to });
  const isUnderOrder = ({ heading, stays }: Section): boolean =>
    !stays && !!pins[heading.from] && !isNamed(request.move, heading);
  const setsOccasion = ({ type, from, to }: Block): boolean =>
    type === "paragraph" && ordersOnOccasion(prose.slice(from, to).join(" "));
  const leaving = (section: Section): number[] => {
    // What stands under "Only on request" or "Avoid" is the order's own text.
    if ([section, ...section.ancestors].some(isUnderOrder)) return [];
    // The rules of a section lean on the paragraph that says when they apply and what to do then.
    const occasions = span(section).some((line) => pins[line]) ? section.body.filter(setsOccasion) : [];
    const opening = new Set(occasions.map(({ from }) => from));
    const kept = pinnedWithContext(section.body, lines, (line) => pins[line] || opening.has(line));
    const markers = section.body.filter(({ type, from }) => type === "html" && MARKER.test(lines[from] ?? ""));
    for (const line of markers.flatMap(linesOf)) kept.add(line);
    if (pins[section.heading.from]) for (const line of linesOf(section.heading)) kept.add(line);
    return span(section).filter((line) => !kept.has(line));
  };
  const isContent = (section: Section, line: number): boolean => line >= section.heading.to && !!lines[line]?.trim();
  const leaves = new Map(sections.map((section) => [section, section.stays ? [] : leaving(section)]));
  const contentLeaving = (members: Section[]): number[] =>
    members.flatMap((section) => leaves.get(section)?.filter((line) => isContent(section, line)) ?? []);

  const taken = new Set(request.taken.map((name) => name.toLowerCase()));
  // The agent would load a topic file with one of these names by itself.
  for (const name of ["claude.md", "agents.md"]) taken.add(name);
  const moves: Move[] = [];
  let keptLines = 0;
  for (const topic of topicsOf(sections, (members) => tokensOn(contentLeaving(members)))) {
    const name = freeName(topic.name, taken);
    const file = posix.join(request.dir, name);
    const pointer = pointerTo(topic, file);
    const removed = topic.sections.flatMap((section) => leaves.get(section) ?? []);
    const content = contentLeaving(topic.sections);
    if (tokensOn(content) < tokenizer.count(pointer) * WORTH) continue;
    taken.add(name);
    moves.push({ file, pointer, sections: topic.sections, subjects: subjectsOf(topic), removed });
    keptLines +=
      topic.sections.flatMap((section) => span(section).filter((line) => isContent(section, line))).length -
      content.length;
  }

  const headings = new Set(sections.map(({ heading }) => heading.from));
  const movedOrders = moves.flatMap(({ file, removed }) =>
    removed
      .filter((line) => !headings.has(line) && givesOrder(prose[line] ?? ""))
      .map((line) => ({ line: line + 1, text: lines[line]?.trim() ?? "", to: file })),
  );

  const before = tokenizer.count(text);
  const rendered = moves.length > 0 ? renderFiles(path, text, outline, sections, moves) : undefined;
  const moved = rendered && tokenizer.count(rendered.main) < before ? rendered : undefined;
  const slimmed = request.shorten?.(moved?.main ?? text) ?? moved?.main ?? text;
  return {
    path,
    original: text,
    text: slimmed,
    topics: (moved?.topics ?? []).map(({ move, text }) => ({
      path: move.file,
      text,
      tokens: tokenizer.count(text),
      sections: move.subjects,
      pointer: move.pointer,
    })),
    kept: sections.flatMap(({ heading, stays, ancestors }) =>
      stays && stays !== "title" && !ancestors.at(-1)?.stays
        ? { section: plainHeading(heading.heading), reason: stays }
        : [],
    ),
    keptLines: moved ? keptLines : 0,
    movedOrders: moved ? movedOrders : [],
    tokens: { before, afterMoving: tokenizer.count(moved?.main ?? text), after: tokenizer.count(slimmed) },
  };
}
