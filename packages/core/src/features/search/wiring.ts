import { join } from "node:path";
import { type Service, service } from "../../base/container.ts";
import { clock, plugins, project, settings } from "../../workspace/context.ts";
import { files } from "../../workspace/memory/files.ts";
import type { Workspace } from "../../workspace/open.ts";
import { Indexer } from "./indexer.ts";
import { type Found, MemorySearch, type SearchOptions } from "./memory-search.ts";
import type { SearchResult } from "./results.ts";
import { SearchedFiles } from "./searched-files.ts";

export const searchedFiles: Service<SearchedFiles> = service("searchedFiles", (use) => {
  const { root } = use(project);
  return new SearchedFiles(use(files), {
    root,
    topicsDir: use(settings).slim.dir,
    instructionDirs: [".claude", ".claude/rules"],
    async instructions() {
      const { instructionFiles } = await import("@cpr-memory/agent-claude-code/instructions");
      return instructionFiles(root).map(({ path }) => path);
    },
  });
});

const memorySearch: Service<MemorySearch> = service("memorySearch", (use) => {
  const name = use(settings).search.index;
  const indexer = new Indexer(
    use(searchedFiles),
    use(plugins).schemas.map((schema) => `${schema.name} ${schema.tier} ${schema.paths} ${schema.split}`),
    async () => use((await import("../../workspace/memory/documents.ts")).schemas),
  );
  const folder = join(use(project).stateDir, "index", encodeURIComponent(name));
  return new MemorySearch(
    use(searchedFiles),
    indexer,
    async (where) => {
      const open = await use(plugins).get("indexes", name);
      return open(where === "stored" ? folder : undefined);
    },
    use(clock),
  );
});

/** Best first, one result for each entry or session. With an empty query, the newest that pass the filters. */
export function searchMemory(workspace: Workspace, query: string, filters: SearchOptions = {}): Promise<Found> {
  return workspace.get(memorySearch).search(query, filters);
}

/** The thorough pass, which also sees edits inside the vault. It returns a message for each file it could not read. */
export function refreshIndex(workspace: Workspace): Promise<string[]> {
  return workspace.get(memorySearch).refresh();
}

/** Erases the index, also under a running MCP server. Call it after the text has left the files. */
export function dropIndex(workspace: Workspace): Promise<void> {
  return workspace.get(memorySearch).drop();
}

/** The sessions that are most about `topic`. `id` is the session's id, and `path` the file that matched best. */
export async function relatedSessions(workspace: Workspace, topic: string, limit: number): Promise<SearchResult[]> {
  return (await searchMemory(workspace, topic, { kinds: ["session"], limit })).results;
}
