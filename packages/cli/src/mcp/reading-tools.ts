import {
  describeResult,
  kindOf,
  memorySearch,
  mentionOf,
  missingNote,
  partialNote,
  periodOf,
  type SearchResult,
  viewer,
} from "@cpr-memory/core/features/search";
import { counted, MAX_SESSIONS, MIN_BUDGET, shorten } from "@cpr-memory/core/kit";
import { clock, plugins, project, settings } from "@cpr-memory/core/workspace";
import { z } from "zod";
import { fitting, REPLY_TOKENS } from "./budget.ts";
import { defineTool, type Tool } from "./tool.ts";

const DEFAULT_RESULTS = 8;
const MAX_RESULTS = 50;
const MAX_LINE = 9_999_999;

function describe(result: SearchResult): string {
  const missing = missingNote(result);
  return [
    `${result.path}:${result.line} [${describeResult(result)}]${result.mark ? ` (${result.mark})` : ""} ${result.title}`,
    `  ${result.snippet}`,
    ...(missing ? [`  (${missing})`] : []),
  ].join("\n");
}

export const search: Tool = defineTool({
  name: "search",
  description:
    "Search this project's memory: past sessions and their conversations, decisions, failed attempts, tasks, notes and " +
    "topic files. Use it before debugging an error, reopening a decision, or asking what was done earlier. " +
    "Each hit gives path:line for `show`.",
  input: z.object({
    query: z.string().describe('A question, keywords, a file name or a "quoted phrase"'),
    limit: z.int().min(1).max(1000).optional().describe(`Default ${DEFAULT_RESULTS}`),
    kind: z.string().optional().describe("Such as session, decision, failure, task, fact or note"),
    file: z.string().optional().describe("Only what mentions this path"),
    since: z.string().optional().describe("Such as 2026-03-05 or 7d"),
  }),
  readOnly: true,
  alwaysLoad: true,
  async run(workspace, { query, limit = DEFAULT_RESULTS, kind, file, since }) {
    const { root } = workspace.get(project);
    const { results, problems, partial } = await workspace.get(memorySearch).search(query, {
      limit: Math.min(limit, MAX_RESULTS),
      kinds: kind ? kind.split(",").map((each) => kindOf(each, workspace.get(plugins).schemas.length > 0)) : undefined,
      file: file ? mentionOf(file, root, root) : undefined,
      since: since ? periodOf(since, workspace.get(clock)()).first : undefined,
    });
    const { kept } = fitting(results.map(describe));
    const left = results.length - kept.length;
    return [
      ...(partial ? [`(${partialNote(partial)} Ask again later for older sessions.)`] : []),
      ...(results.length > 0 ? kept : [`Nothing in ${partial ? "those" : "memory"} matches.`]),
      ...(left > 0 ? [`(${counted(left, "more hit")} did not fit. Narrow the query.)`] : []),
      ...problems.slice(0, 1).map((problem) => `(${counted(problems.length, "problem")}: ${shorten(problem, 200)})`),
    ].join("\n");
  },
});

export const show: Tool = defineTool({
  name: "show",
  description: "Read one entry, or part of a session log or another memory file.",
  input: z.object({
    target: z.string().describe("An id, a path, or path:line for the lines around that one"),
    line: z.int().min(1).max(MAX_LINE).optional().describe("Start at this line"),
    lines: z.int().min(1).max(MAX_LINE).optional().describe("How many lines"),
  }),
  readOnly: true,
  async run(workspace, { target, ...window }) {
    const shown = await workspace.get(viewer).show(target, window);
    const { kept, cut } = fitting(shown.text.split("\n"));
    const end = Math.min(shown.line + kept.length - 1, shown.endLine);
    const missing = missingNote(shown);
    return [
      `${shown.path}, lines ${shown.line}-${end} of ${shown.totalLines}${shown.mark ? ` (${shown.mark})` : ""}`,
      ...kept,
      ...(cut ? [`(Line ${end} was cut. \`cpr show\` prints it whole.)`] : []),
      ...(end < (shown.id ? shown.endLine : shown.totalLines)
        ? [`(Read on with this path and line: ${end + 1}.)`]
        : []),
      ...(missing ? [`(${shorten(missing, 300)})`] : []),
    ].join("\n");
  },
});

export const resume: Tool = defineTool({
  name: "resume",
  description:
    "The brief: rules, open tasks, decisions in force, failed attempts and the last sessions. " +
    'Call it when a session starts without a "cpr memory" record.',
  input: z.object({
    topic: z.string().optional().describe("Also list the sessions about this"),
    session: z.string().optional().describe("A session's id or its start, to go on with its work"),
    sessions: z.int().min(0).max(MAX_SESSIONS).optional().describe("How many sessions to list"),
    budget: z.int().min(MIN_BUDGET).max(REPLY_TOKENS).optional().describe("In tokens"),
  }),
  readOnly: true,
  async run(workspace, { budget = workspace.get(settings).resume.budget, ...request }) {
    const { fullBrief, TITLE } = await import("@cpr-memory/core/app/brief");
    const brief = workspace.get(fullBrief);
    const options = { ...request, budget: Math.min(budget, REPLY_TOKENS) };
    const parts = await brief.parts(options);
    // Before the brief is fitted, so that the ids count towards its budget.
    for (const item of parts.flatMap(({ items }) => items)) {
      if (item.id && !item.suffix?.includes(item.id)) item.suffix = `${item.suffix ?? ""} [${item.id}]`;
    }
    const { text, shown, omitted } = await brief.render(TITLE, parts, options);
    return shown.length + omitted.length > 0 ? text : `${text}\nNothing is recorded yet.`;
  },
});
