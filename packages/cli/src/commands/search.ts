import type { Tier } from "@cpr-memory/core";
import {
  DEFAULT_LIMIT,
  describeResult,
  type Found,
  KINDS,
  kindOf,
  MAX_LIMIT,
  memorySearch,
  mentionOf,
  missingNote,
  periodOf,
  type Searchable,
  type SearchOptions,
  type SearchResult,
  searchAllProjects,
  searchable,
} from "@cpr-memory/core/features/search";
import { type Filters, type OnProgress, printable, UsageError } from "@cpr-memory/core/kit";
import { clock, home, plugins, project, type Workspace } from "@cpr-memory/core/workspace";
import type { Command } from "commander";
import { open } from "../built-in-plugins.ts";
import { anyWorkspace, memoryWorkspace, wholeNumber, withExamples } from "../command.ts";
import { printJson, warn } from "../terminal/output.ts";

interface Options extends Pick<Filters, "author" | "branch" | "since" | "until" | "file"> {
  limit: number;
  kind?: string[];
  level?: string[];
  date?: string;
  allProjects?: boolean;
  json?: boolean;
}

function list(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(",").map((each) => each.trim().toLowerCase())];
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

/** Memory may come from anyone, so each piece loses its own escapes before it gets ours. */
function describe(result: SearchResult, coloured: boolean): string {
  const styled = (code: number, text: string): string =>
    coloured ? `\x1b[${code}m${printable(text)}\x1b[0m` : printable(text);
  let snippet = "";
  let position = 0;
  for (const [start, end] of result.highlights) {
    const match = result.snippet.slice(start, end);
    snippet += printable(result.snippet.slice(position, start)) + (coloured ? styled(33, match) : printable(match));
    position = end;
  }
  snippet += printable(result.snippet.slice(position));
  const missing = missingNote(result);
  return [
    styled(1, result.title) + (result.mark ? ` ${styled(31, `(${result.mark})`)}` : ""),
    `  ${styled(36, `${result.path}:${result.line}`)}  ${styled(2, describeResult(result))}`,
    `  ${snippet}`,
    ...(missing ? [`  ${styled(31, `(${missing})`)}`] : []),
  ].join("\n");
}

/** `withProgress` would load its library for every search at a terminal, though few have much to index. */
async function showingProgress(work: (onProgress: OnProgress) => Promise<Found>): Promise<Found> {
  if (!process.stderr.isTTY) return work(() => {});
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

export default function define(command: Command): void {
  withExamples(
    command,
    "cpr search why did we drop Redis",
    `cpr search '"connection reset"' --kind failure,session --since 2w`,
    "cpr search --file src/auth.ts",
    "cpr search -- --force-with-lease",
  )
    .argument("[query...]", 'a question, keywords or "a phrase"; with only filters, the newest are listed')
    .option("-n, --limit <count>", "how many results", wholeNumber(1, MAX_LIMIT), DEFAULT_LIMIT)
    .option("--kind <kinds>", `only these kinds: ${KINDS.join(", ")}`, list)
    .option("--level <levels>", "only L1, L2 or L3", list)
    .option("--author <name>", "only what this person wrote")
    .option("--branch <name>", "only sessions on this branch")
    .option("--since <date>", "from this day: 2026-03-05, 2026-03, yesterday, 7d or 2w")
    .option("--until <date>", "up to and including this day")
    .option("--date <date>", "on this day, or in this month or year")
    .option("--file <path>", "only what mentions this file, or a file in this folder")
    .option("--all-projects", "search every approved project on this machine")
    .option("--json", "print JSON")
    .action(async (words: string[], options: Options) => {
      const workspace = await (options.allProjects ? anyWorkspace() : memoryWorkspace());
      const filters = filtersOf(workspace, options);
      const query = words.join(" ");
      if (query.trim() === "" && !Object.values(filters).some(Boolean)) {
        throw new UsageError("Give something to search for, such as: cpr search refresh token");
      }
      const { results, problems } = await showingProgress((onProgress) =>
        search(workspace, query, { ...filters, limit: options.limit, onProgress }, options.allProjects),
      );
      for (const problem of problems.slice(0, 5)) warn(problem);
      if (problems.length > 5) warn(`${problems.length - 5} more files were not searched.`);
      if (options.json) return printJson({ results });
      if (results.length === 0) return warn("Nothing in memory matches.");
      const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
      const coloured = FORCE_COLOR
        ? FORCE_COLOR !== "0"
        : Boolean(process.stdout.isTTY) && !NO_COLOR && TERM !== "dumb";
      process.stdout.write(`${results.map((result) => describe(result, coloured)).join("\n\n")}\n`);
    });
}
