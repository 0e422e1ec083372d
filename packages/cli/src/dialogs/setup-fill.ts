import { captureProject } from "@cpr-memory/core/features/capture/capture";
import {
  absentStarterFiles,
  createMemoryFolder,
  writeStarterFiles,
} from "@cpr-memory/core/features/setup/starter-files";
import type { ShownChange } from "@cpr-memory/core/features/setup/wiring";
import { failuresOf } from "@cpr-memory/core/features/sync/report";
import { syncAll } from "@cpr-memory/core/features/sync/wiring";
import { findImports, importPath } from "@cpr-memory/core/features/transfer/wiring";
import { files } from "@cpr-memory/core/workspace/memory/files";
import type { Workspace } from "@cpr-memory/core/workspace/open";
import { ask, canAsk } from "../terminal/ask.ts";
import { warn } from "../terminal/output.ts";
import { withProgress } from "../terminal/progress.ts";

export interface Filled {
  changes: ShownChange[];
  /** How many files came from the remotes. */
  pulled: number;
  /** How many earlier sessions were captured. */
  captured: number;
  /** What was imported from earlier systems, by name. */
  imported: string[];
}

async function captureEarlier(workspace: Workspace): Promise<number> {
  const results = await withProgress("Capturing earlier sessions", (report) => captureProject(workspace, report));
  for (const problem of results.flatMap(({ problems }) => problems)) warn(problem);
  return results.filter(({ changed, log }) => changed && log).length;
}

async function offerImports(workspace: Workspace, options: { yes?: boolean }): Promise<string[]> {
  const imported: string[] = [];
  for (const { name, path } of await findImports(workspace)) {
    if (await ask(`Found earlier memory: ${name}. Import it? Its files stay as they are.`, options)) {
      for (const message of (await importPath(workspace, path)).skipped) warn(`Skipped: ${message}`);
      imported.push(name);
    } else if (!canAsk()) warn(`Found earlier memory: ${name}. \`cpr import\` brings it in.`);
  }
  return imported;
}

async function pull(workspace: Workspace): Promise<number> {
  const synced = await withProgress("Pulling", (onProgress) => syncAll(workspace, { pull: true, onProgress }));
  for (const failure of failuresOf(synced)) warn(`${failure} Memory works here, and \`cpr sync\` catches up later.`);
  return synced.flatMap(({ pulled }) => pulled).length;
}

/** Fills an approved memory. The remotes come first, so that no template stands in the way of a file that they have. */
export async function fillMemory(workspace: Workspace, isNew: boolean, options: { yes?: boolean }): Promise<Filled> {
  const memory = workspace.get(files);
  createMemoryFolder(memory);
  const pulled = isNew || absentStarterFiles(memory).length > 0 ? await pull(workspace) : 0;
  const written = await writeStarterFiles(memory);
  const changes = written.map((file): ShownChange => ({ action: "created", path: memory.label(file), about: "" }));
  return {
    changes,
    pulled,
    captured: await captureEarlier(workspace),
    imported: await offerImports(workspace, options),
  };
}
