import { CprError } from "@cpr-memory/core/base/errors";
import { engines, syncAll } from "@cpr-memory/core/features/sync/wiring";
import { type FileRef, isDerived } from "@cpr-memory/core/model/spaces";
import { events } from "@cpr-memory/core/workspace/memory/event-log";
import { files } from "@cpr-memory/core/workspace/memory/files";
import type { Workspace } from "@cpr-memory/core/workspace/open";
import type { Command } from "commander";
import { memoryWorkspace, withExamples } from "../command.ts";
import { memoryFile } from "../dialogs/sync-history.ts";
import { failuresOf, requireSynced } from "../dialogs/sync-output.ts";
import { report, warn } from "../terminal/output.ts";

/** A file that was already deleted by hand counts, as long as history has it. */
async function existing(workspace: Workspace, typed: string): Promise<FileRef> {
  const file = memoryFile(workspace, typed);
  if (isDerived(file)) throw new CprError(`${typed} is rebuilt from the logs beside it, so it cannot be deleted.`);
  const isHere = workspace.get(files).read(file) !== undefined;
  if (isHere || (await workspace.get(engines)[file.space].read(({ tree }) => tree.has(file.path)))) return file;
  throw new CprError(`${typed}: no such memory file.`);
}

async function remove(paths: string[], options: { json?: boolean }): Promise<void> {
  const workspace = await memoryWorkspace();
  const memory = workspace.get(files);
  const named: FileRef[] = [];
  for (const typed of paths) named.push(await existing(workspace, typed));
  for (const space of new Set(named.map((file) => file.space))) {
    const remove = named.flatMap((file) => (file.space === space ? file.path : []));
    const results = await syncAll(workspace, { spaces: [space], remove, confirm: remove });
    const left = remove.filter((path) => memory.read({ space, path }) !== undefined);
    if (left.length > 0) {
      requireSynced(results, "Nothing was deleted.");
      throw new CprError(`${left.join(", ")} changed meanwhile or cannot be deleted. \`cpr sync\` says which.`);
    }
    await workspace.get(events).add(space, { action: "rm", text: remove.join(", ") });
    for (const failure of failuresOf(results)) warn(`${failure} It is deleted here, and the next sync passes that on.`);
  }
  const deleted = named.map((file) => memory.label(file));
  report(options, { deleted }, () =>
    deleted.map((path) => `Deleted ${path}. \`cpr restore ${path}\` brings it back.`).join("\n"),
  );
}

export default function define(command: Command): void {
  withExamples(command, "cpr rm topics/old-api.md")
    .argument("<path...>", "memory files")
    .option("--json", "print JSON")
    .action(remove);
}
