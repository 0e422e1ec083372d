import type { Outline } from "../../model/documents/outline.ts";
import { proseLines } from "../../model/documents/prose.ts";

/** A place where a file names another. */
export interface Reference {
  /** Counted from 0. */
  line: number;
  target: string;
  /** A pointer is meant to be followed: a link, or the name of a memory file. A path is only mentioned. */
  kind: "pointer" | "path";
}

const LINK = /\]\((?:<([^<>\n]{1,300})>|([^\s()<>]{1,300}))(?: "[^"\n]{0,200}")?\)/g;
const MEMORY_FILE = /(?<![\w./~-])(?:\.cpr\/)?(?:topics|knowledge|vault)\/[\p{L}\p{N}_./-]{1,200}\.md\b/gu;
const CODE = /`([^`\s]{1,300})`/g;
/** A folder and a file's ending, or a final slash. `and/or`, `origin/main` and `example.com/a.js` are not paths. */
const PATH = /^(?:\.\/)?\.?[\p{L}\p{N}_-]+\/(?:[\p{L}\p{N}_.-]+\/)*(?:[\p{L}\p{N}_.-]+\.[a-z][a-z\d]{0,5})?$/u;

function decoded(target: string): string {
  try {
    return decodeURIComponent(target);
  } catch {
    return target;
  }
}

/** Links, names of memory files, and paths in inline code. Nothing in a block of code or a comment counts. */
export function referencesIn(outline: Outline): Reference[] {
  return proseLines(outline).flatMap((prose, line) => {
    if (outline.literal.has(line)) return [];
    const found = new Map<string, Reference["kind"]>();
    for (const [, bracketed, bare] of prose.matchAll(LINK)) {
      const target = decoded((bracketed ?? bare ?? "").split(/[#?]/, 1)[0] ?? "");
      if (target && !/^(?:[a-z][a-z\d+.-]*:|[/~])|[\0{$]/i.test(target)) found.set(target, "pointer");
    }
    for (const [target] of prose.replace(LINK, "").matchAll(MEMORY_FILE)) found.set(target, "pointer");
    for (const [, written = ""] of (outline.lines[line]?.text ?? "").matchAll(CODE)) {
      const target = written.replace(/(?::\d{1,6}){1,2}$/, "");
      if (!PATH.test(target) || found.has(target)) continue;
      found.set(target, target.match(MEMORY_FILE)?.[0] === target ? "pointer" : "path");
    }
    return [...found].map(([target, kind]) => ({ line, target, kind }));
  });
}
