import type { Tier } from "../../model/documents/schema.ts";
import { SPACES } from "../../model/spaces.ts";
import type { Hit } from "../../ports/search-index.ts";
import { Standing } from "../../workspace/memory/standing.ts";
import { fileNamed } from "./areas.ts";
import { mentionedFiles, missingFiles } from "./mentions.ts";
import type { SearchedFiles } from "./searched-files.ts";

export interface SearchResult {
  /** From the project's root, or absolute if it lies elsewhere. */
  path: string;
  /** From 1: where an entry starts, or where other text matches best. */
  line: number;
  title: string;
  snippet: string;
  score: number;
  kind: string;
  level: Tier;
  id?: string;
  author?: string;
  branch?: string;
  date?: string;
  mark?: Hit["mark"] | "deleted or changed" | "forgotten";
  /** The matches in `snippet`, as start and exclusive end in UTF-16 units. */
  highlights: [number, number][];
  /** Files that it mentions and that no longer exist. */
  missingFiles: string[];
  /** The root of the project that it is from, when several were searched. */
  project?: string;
}

const MAX_CHECKED = 40;
const MAX_MISSING = 5;

/** Recording something also logs an event that repeats it, which is no second result. */
export function withoutEchoes(hits: Hit[]): Hit[] {
  const titles = hits
    .filter(({ kind, id }) => id && kind !== "event" && kind !== "session")
    .map(({ title }) => title.slice(0, 40));
  return hits.filter(({ kind, text }) => kind !== "event" || !titles.some((title) => text.includes(title)));
}

/** The index cannot know that an event's entry is gone, since the event's own file stays the same. */
export function resultsOf(hits: Hit[], files: SearchedFiles, isForgotten?: (hit: Hit) => boolean): SearchResult[] {
  const standing = new Map<string, Standing>(SPACES.map((space) => [space, new Standing(files.memory, space)]));
  return hits.map((hit) => {
    if (isForgotten?.(hit)) return { ...resultOf(hit, files), mark: "forgotten" };
    const event = { action: hit.title.split(":", 1)[0] ?? "", text: hit.text };
    const isGone = hit.kind === "event" && standing.get(fileNamed(hit.source).space)?.holds(event) === false;
    return { ...resultOf(hit, files), ...(isGone && { mark: "deleted or changed" }) };
  });
}

function resultOf(hit: Hit, files: SearchedFiles): SearchResult {
  const { title, snippet, kind, level, id, author, branch, mark, highlights } = hit;
  const isSession = kind === "session";
  // A long session names many files. Those beside the match matter most.
  const mentioned = new Set([...mentionedFiles(snippet).filter((path) => hit.files.includes(path)), ...hit.files]);
  return {
    path: files.label(fileNamed(hit.source)),
    line: id && !isSession ? hit.line : hit.matchLine,
    title,
    snippet,
    score: Number(hit.score.toPrecision(4)),
    kind,
    level,
    id,
    author,
    branch,
    date: hit.day,
    mark,
    highlights,
    missingFiles: missingFiles(files.root, [...mentioned].slice(0, MAX_CHECKED)).slice(0, MAX_MISSING),
  };
}

/** The line above a result's snippet, after its path. */
export function describeResult({ kind, date, author, branch, id }: SearchResult): string {
  return [kind, date, author, branch, kind !== "session" && id].filter(Boolean).join(", ");
}

export function missingNote({ missingFiles: paths }: Pick<SearchResult, "missingFiles">): string | undefined {
  if (paths.length === 0) return undefined;
  return `${paths.join(", ")} no longer ${paths.length === 1 ? "exists" : "exist"}`;
}
