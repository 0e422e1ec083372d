import type { Tier } from "@cpr-memory/core";
import {
  type Found,
  kindOf,
  memorySearch,
  mentionOf,
  partialNote,
  periodOf,
  type Searchable,
  type SearchOptions,
  searchAllProjects,
  searchable,
} from "@cpr-memory/core/features/search";
import { type Filters, type OnProgress, UsageError } from "@cpr-memory/core/kit";
import { clock, home, plugins, project, type Workspace } from "@cpr-memory/core/workspace";
import { open } from "../built-in-plugins.ts";
import { anyWorkspace, invoke, memoryWorkspace } from "../invocation.ts";
import { isTerminal, printAtOnce, printJson, warn } from "../terminal/output.ts";
import { describe } from "./describe.ts";

export interface Options extends Pick<Filters, "author" | "branch" | "since" | "until" | "file"> {
  limit?: number;
  kind?: string[];
  level?: string[];
  date?: string;
  allProjects?: boolean;
  wait?: boolean;
  json?: boolean;
}

function levelOf(typed: string): Tier {
  if (/^l?[123]$/.test(typed)) return `L${typed.at(-1)}` as Tier;
  throw new UsageError(`--level must be L1, L2 or L3, not "${typed}".`);
}

function filtersOf(workspace: Workspace, options: Options): Filters {
  const anyKind = workspace.get(plugins).schemas.length > 0 || Boolean(options.allProjects);
  const [since, until] = [options.since ?? options.date, options.until ?? options.date];
  return {
    kinds: options.kind?.map((kind) => kindOf(kind, anyKind)),
    levels: options.level?.map(levelOf),
    author: options.author,
    branch: options.branch,
    since: since === undefined ? undefined : periodOf(since, workspace.get(clock)()).first,
    until: until === undefined ? undefined : periodOf(until, workspace.get(clock)()).last,
    file: options.file && mentionOf(options.file, workspace.get(project).root, process.cwd()),
  };
}

function search(workspace: Workspace, query: string, options: SearchOptions, allProjects?: boolean): Promise<Found> {
  if (!allProjects) return workspace.get(memorySearch).search(query, options);
  // CPR_TRUST speaks for the current project alone.
  const env = { ...process.env, CPR_TRUST: undefined };
  const other = async (root: string): Promise<Searchable> => (await open(root, env)).get(searchable);
  return searchAllProjects(workspace.get(home), workspace.get(searchable), other, query, options);
}

/** `withProgress` would load its library for every search at a terminal, though few have much to index. */
async function showingProgress(work: (onProgress: OnProgress) => Promise<Found>): Promise<Found> {
  if (!isTerminal("stderr")) return work(() => {});
  let shown = false;
  try {
    return await work((done, total) => {
      shown = true;
      process.stderr.write(`\rIndexing ${done}/${total}\x1b[K`);
    });
  } finally {
    if (shown) process.stderr.write("\r\x1b[K");
  }
}

export async function runSearch(words: string[], options: Options): Promise<void> {
  const workspace = await (options.allProjects ? anyWorkspace() : memoryWorkspace());
  const filters = filtersOf(workspace, options);
  const query = words.join(" ");
  if (query.trim() === "" && !Object.values(filters).some(Boolean)) {
    throw new UsageError("Give something to search for, such as: cpr search refresh token");
  }
  const { results, problems, partial } = await showingProgress((onProgress) =>
    search(workspace, query, { ...filters, limit: options.limit, wait: options.wait, onProgress }, options.allProjects),
  );
  for (const problem of problems.slice(0, 5)) warn(problem);
  if (problems.length > 5) warn(`${problems.length - 5} more files were not searched.`);
  if (partial) warn(`${partialNote(partial)} Add --wait to search all.`);
  if (options.json) return printJson({ results, partial });
  if (results.length === 0) return warn(`Nothing in ${partial ? "those" : "memory"} matches.`);
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const coloured = FORCE_COLOR ? FORCE_COLOR !== "0" : isTerminal("stdout") && !NO_COLOR && TERM !== "dumb";
  printAtOnce(`${results.map((result) => describe(result, coloured)).join("\n\n")}\n`);
}

export const runPlainSearch = (words: string[]): Promise<void> => invoke(() => runSearch(words, {}));
