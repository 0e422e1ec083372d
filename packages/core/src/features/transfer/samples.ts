import { type Document, type Entry, parseDocument, sourceOf } from "../../model/documents/document.ts";
import { BOILERPLATE } from "../../model/documents/schemas/decision-layouts.ts";
import { decisionOf } from "../../model/documents/schemas/decisions.ts";
import { labelOf, noteText } from "../../model/documents/schemas/notes.ts";
import { CHECKBOX } from "../../model/documents/schemas/todo.ts";

const GUIDELINES = /^usage guidelines$/i;
/** The sections that follow an "Example" heading in context-persistence's templates, each once. */
const SAMPLE_SECTIONS = /^(?:session 2024-01-15|previously on\W*|current exploration|quick notes|debug log)$/i;

const levelOf = ({ kind, text }: Entry): number => (kind === "heading" ? (text.match(/^#+/)?.[0].length ?? 1) : 0);

function isPlaceholder(part: Entry): boolean {
  const words = part.kind === "decision" ? decisionOf(part).title : noteText(part).split("\n", 1)[0];
  const undated = words?.replace(/ \(Completed: YYYY-MM-DD\)$/, "") ?? "";
  return (
    (part.kind === "text" && BOILERPLATE.test(part.text)) ||
    /^\[[^\]]*\]$/.test(undated) ||
    /\[(?:YYYY-MM-DD[^\]]*|Timestamp)\]/.test(part.text)
  );
}

/** The guidelines and their examples. Tasks that someone appended below them are theirs, and stay. */
function guidanceIn(parts: Entry[]): Set<Entry> {
  const guidance = new Set<Entry>();
  const seen = new Set<string>();
  let state: "outside" | "guidelines" | "examples" = "outside";
  for (const part of parts) {
    const level = levelOf(part);
    if (level > 0 && GUIDELINES.test(part.title)) state = "guidelines";
    else if (state === "guidelines" && level > 2 && /^example/i.test(part.title)) state = "examples";
    else if (level > 0 && level <= 2) {
      if (state !== "examples" || !SAMPLE_SECTIONS.test(part.title) || seen.has(part.title)) state = "outside";
      seen.add(state === "examples" ? part.title : "");
    }
    const appended = CHECKBOX.test(part.text) || /^\[(?!2024-01)\d{4}-\d\d-\d\d/.test(part.text);
    if (state !== "outside" && !(state === "guidelines" && appended)) guidance.add(part);
  }
  return guidance;
}

/** Headings, labels and rules that now lead to nothing. */
function withoutEmptyFrames(parts: Entry[]): Entry[] {
  const isLabel = ({ kind, text }: Entry): boolean => kind === "text" && labelOf(text)?.rest === "";
  const kept: Entry[] = [];
  for (const part of parts.toReversed()) {
    const next = kept.at(-1);
    const [level, nextLevel] = [levelOf(part), next ? levelOf(next) : 1];
    const empty = isLabel(part)
      ? !next || nextLevel > 0 || isLabel(next)
      : level > 1 && nextLevel > 0 && nextLevel <= level;
    if (!empty && !/^-{3,}\s*$/.test(part.text)) kept.push(part);
  }
  return kept.reverse();
}

/** Without what a template put there. A file that shows no sign of one comes back as it is. */
export function withoutSamples(document: Document): Document {
  const { parts, schema } = document;
  if (!["todo", "notes", "scratchpad", "decisions", "patterns", "failures"].includes(schema.name)) return document;
  const guidance = guidanceIn(parts);
  // Under its title, a template says what the file is for.
  const blurb =
    guidance.size > 0 && parts[0] && levelOf(parts[0]) === 1 && /^\w/.test(parts[1]?.text ?? "") ? parts[1] : undefined;
  const kept = parts.filter((part) => part !== blurb && !guidance.has(part) && !isPlaceholder(part));
  if (kept.length === parts.length) return document;
  const text = withoutEmptyFrames(kept).map((part, index, all) => {
    const adjoins = all[index - 1]?.to === part.from || index === 0;
    return `${adjoins ? "" : "\n"}${sourceOf(document, part).trimEnd()}\n`;
  });
  return parseDocument(schema, text.join("").replace(/\r\n/g, "\n"));
}
