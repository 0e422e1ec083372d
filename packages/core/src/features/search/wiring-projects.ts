import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isExpected, messageOf } from "../../base/errors.ts";
import { approvedProjects } from "../../workspace/config/approval.ts";
import { approval, environment, home, project } from "../../workspace/context.ts";
import { opener, type Workspace } from "../../workspace/open.ts";
import { DEFAULT_LIMIT, type Found, type SearchOptions } from "./memory-search.ts";
import type { SearchResult } from "./results.ts";
import { searchMemory } from "./wiring.ts";

/** Searches every approved project on this machine. Paths outside the current project are absolute. */
export async function searchAllProjects(current: Workspace, query: string, options: SearchOptions): Promise<Found> {
  const { mainRoot } = current.get(project);
  const roots = new Set(Object.keys(approvedProjects(current.get(home))));
  if (current.get(approval).approved) roots.add(mainRoot);
  // Each project's index also holds the user's own space.
  const found = new Map<string, SearchResult>();
  const problems = new Set<string>();
  for (const root of [...roots].filter((each) => existsSync(resolve(each, ".cpr")))) {
    try {
      // CPR_TRUST speaks for the current project alone.
      const env = { ...current.get(environment), CPR_TRUST: undefined };
      const workspace = root === mainRoot ? current : await current.get(opener)(root, env);
      const state = workspace.get(approval);
      if (!state.approved) {
        problems.add(`${root} was not searched: ${state.reason}`);
        continue;
      }
      const { results, problems: own } = await searchMemory(workspace, query, options);
      for (const problem of own) problems.add(`${root}: ${problem}`);
      for (const result of results) {
        const absolute = resolve(workspace.get(project).root, result.path);
        const key = `${absolute}:${result.line}`;
        if (!found.has(key))
          found.set(key, { ...result, path: root === mainRoot ? result.path : absolute, project: root });
      }
    } catch (error) {
      if (!isExpected(error) || (error as { exitCode?: number }).exitCode === 2) throw error;
      problems.add(`${root} was not searched: ${messageOf(error)}`);
    }
  }
  const ranked = [...found.values()].sort((a, b) => b.score - a.score || (b.date ?? "").localeCompare(a.date ?? ""));
  return { results: ranked.slice(0, options.limit ?? DEFAULT_LIMIT), problems: [...problems] };
}
