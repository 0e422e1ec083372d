import { existsSync, readdirSync } from "node:fs";
import { autoMemoryDir, autoMemorySharedWith } from "@cpr-memory/agent-claude-code/auto-memory";
import { configDir } from "@cpr-memory/agent-claude-code/paths";
import { warn } from "../../../../cli/src/terminal/output.ts";
import { type Service, service } from "../../base/container.ts";
import { CprError } from "../../base/errors.ts";
import { environment, project } from "../../workspace/context.ts";
import { schemas } from "../../workspace/memory/documents.ts";
import { events } from "../../workspace/memory/event-log.ts";
import { files } from "../../workspace/memory/files.ts";
import type { Workspace } from "../../workspace/open.ts";
import { Importer, type ImportResult } from "./importer.ts";
import { earlierSystemsIn, readSource } from "./read-source.ts";

const importer: Service<Importer> = service("importer", (use) => new Importer(use(files), use(schemas), use(events)));

function repositoryRoot({ use }: Workspace): string {
  const { checkout, mainRoot } = use(project);
  return checkout?.mainRoot ?? mainRoot;
}

function agentMemory(workspace: Workspace): string {
  return autoMemoryDir(workspace.get(environment), repositoryRoot(workspace));
}

export function importPath(workspace: Workspace, path: string, dryRun = false): Promise<ImportResult> {
  const { use } = workspace;
  return use(importer).import(readSource(path, [configDir(use(environment)), agentMemory(workspace)]), dryRun);
}

/** The earlier memory of this project that has something new to import: what to call it, and its path. */
export async function findImports(workspace: Workspace): Promise<{ name: string; path: string }[]> {
  const { root } = workspace.get(project);
  const inProject = earlierSystemsIn(root);
  const auto = agentMemory(workspace);
  const candidates = [
    ...(inProject.length > 0 ? [{ name: inProject.join(", "), path: root }] : []),
    ...(existsSync(auto) && readdirSync(auto).length > 0 ? [{ name: "Claude Code's auto memory", path: auto }] : []),
  ];
  const found = [];
  for (const candidate of candidates) {
    try {
      if ((await importPath(workspace, candidate.path, true)).imported.length === 0) continue;
      const other =
        candidate.path === auto && autoMemorySharedWith(workspace.get(environment), repositoryRoot(workspace));
      if (!other) found.push(candidate);
      else
        warn(
          `${candidate.name} may be about ${other}, so it was left out. If it is about this project, run \`cpr import "${auto}"\`.`,
        );
    } catch (error) {
      if (!(error instanceof CprError)) throw error;
    }
  }
  return found;
}
