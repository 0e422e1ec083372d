import { sync } from "@cpr-memory/core/app/sync";
import { capture } from "@cpr-memory/core/features/capture";
import { memoryFolder, type ShownChange } from "@cpr-memory/core/features/setup";
import { failuresOf } from "@cpr-memory/core/features/sync";
import { type Imports, imports } from "@cpr-memory/core/features/transfer";
import type { Workspace } from "@cpr-memory/core/workspace";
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
  const results = await withProgress("Capturing earlier sessions", (report) => workspace.get(capture).project(report));
  for (const problem of results.flatMap(({ problems }) => problems)) warn(problem);
  return results.filter(({ changed, log }) => changed && log).length;
}

async function offerImports(earlier: Imports, options: { yes?: boolean }): Promise<string[]> {
  const imported: string[] = [];
  const { found, remarks } = await earlier.find();
  for (const remark of remarks) warn(remark);
  for (const { name, path } of found) {
    if (await ask(`Found earlier memory: ${name}. Import it? Its files stay as they are.`, options)) {
      for (const message of (await earlier.from(path)).skipped) warn(`Skipped: ${message}`);
      imported.push(name);
    } else if (!canAsk()) warn(`Found earlier memory: ${name}. \`cpr import\` brings it in.`);
  }
  return imported;
}

async function pull(workspace: Workspace): Promise<number> {
  const synced = await withProgress("Pulling", (onProgress) => workspace.get(sync).all({ pull: true, onProgress }));
  for (const failure of failuresOf(synced)) warn(`${failure} Memory works here, and \`cpr sync\` catches up later.`);
  return synced.flatMap(({ pulled }) => pulled).length;
}

/** Fills an approved memory. The remotes come first, so that no template stands in the way of a file that they have. */
export async function fillMemory(workspace: Workspace, isNew: boolean, options: { yes?: boolean }): Promise<Filled> {
  const folder = workspace.get(memoryFolder);
  folder.create();
  const pulled = isNew || folder.absentFiles().length > 0 ? await pull(workspace) : 0;
  const changes = (await folder.writeStarterFiles()).map(
    (path): ShownChange => ({ action: "created", path, about: "" }),
  );
  return {
    changes,
    pulled,
    captured: await captureEarlier(workspace),
    imported: await offerImports(workspace.get(imports), options),
  };
}
