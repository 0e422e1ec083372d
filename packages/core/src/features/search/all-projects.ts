import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { derive, type Provider } from "../../base/container.ts";
import { isExpected, messageOf } from "../../base/errors.ts";
import { approvedProjects, type Home } from "../../base/places/home.ts";
import type { Project } from "../../base/places/project.ts";
import type { Approval } from "../../workspace/config/approval.ts";
import { approval, project } from "../../workspace/context.ts";
import { DEFAULT_LIMIT, type Found, type MemorySearch, memorySearch, type SearchOptions } from "./memory-search.ts";
import type { SearchResult } from "./results.ts";

/** What is needed of a project to search it. */
export interface Searchable {
  project: Project;
  approval: Approval;
  memory: MemorySearch;
}

export const searchable: Provider<Searchable> = derive(
  (project: Project, approval: Approval, memory: MemorySearch) => ({ project, approval, memory }),
  [project, approval, memorySearch],
);

/** Searches every approved project on this machine. Paths outside the current project are absolute. */
export async function searchAllProjects(
  home: Home,
  current: Searchable,
  open: (root: string) => Promise<Searchable>,
  query: string,
  options: SearchOptions,
): Promise<Found> {
  const { mainRoot } = current.project;
  const roots = new Set(Object.keys(approvedProjects(home)));
  if (current.approval.approved) roots.add(mainRoot);
  // Each project's index also holds the user's own space.
  const found = new Map<string, SearchResult>();
  const problems = new Set<string>();
  let partial: Found["partial"];
  for (const root of [...roots].filter((each) => existsSync(resolve(each, ".cpr")))) {
    try {
      const { project, approval, memory } = root === mainRoot ? current : await open(root);
      if (!approval.approved) {
        problems.add(`${root} was not searched: ${approval.reason}`);
        continue;
      }
      const { results, problems: own, partial: some } = await memory.search(query, options);
      if (some)
        partial = { indexed: some.indexed + (partial?.indexed ?? 0), total: some.total + (partial?.total ?? 0) };
      for (const problem of own) problems.add(`${root}: ${problem}`);
      for (const result of results) {
        const absolute = resolve(project.root, result.path);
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
  return { results: ranked.slice(0, options.limit ?? DEFAULT_LIMIT), problems: [...problems], partial };
}
