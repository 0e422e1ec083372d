import { basename } from "node:path";
import { installer, memoryFolder, type SetupOptions } from "@cpr-memory/core/features/setup";
import { approval, project, settings } from "@cpr-memory/core/workspace";
import { open } from "../built-in-plugins.ts";
import { anyWorkspace } from "../command.ts";
import { requireYes } from "../terminal/ask.ts";
import { warn } from "../terminal/output.ts";
import { type Filled, fillMemory } from "./setup-fill.ts";
import { describeTerms } from "./setup-output.ts";

export interface InitOptions extends SetupOptions {
  yes?: boolean;
}

export interface InitResult extends Filled {
  /** Null where only the user's settings were set up. */
  root: string | null;
  project: string | null;
}

async function approve(): Promise<void> {
  await (await open(process.cwd(), process.env)).get(memoryFolder).approve();
}

export async function initialise(
  options: InitOptions,
): Promise<{ result: InitResult; titles: string[]; steps: string[] }> {
  let workspace = await open(process.cwd(), process.env);
  const { configFile, mainRoot } = workspace.get(project);
  const terms = workspace.get(settings);
  const isNew = !workspace.get(approval).approved;
  // A `.cprrc` that came with the repository is someone else's word until this user has seen it.
  if (configFile && isNew) {
    warn(`${basename(configFile)} asks for:\n${describeTerms(terms)}`);
    if (!options.dryRun) await requireYes("Approve these on this machine?", options);
    // Its plugins may have agents to set up.
    if (!options.dryRun && terms.plugins.length > 0) {
      await approve();
      workspace = await open(process.cwd(), process.env);
    }
  }

  const { inProject, newId, changes, remarks, titles, steps } = await workspace.get(installer).install(options);
  for (const remark of remarks) warn(remark);
  const where = { root: inProject ? mainRoot : null, project: newId ?? terms.project ?? null };
  let filled: Filled = { changes: [], pulled: 0, captured: 0, imported: [] };
  if (inProject && !options.dryRun) {
    if (isNew) await approve();
    filled = await fillMemory(await anyWorkspace(), isNew, options);
  }
  return { result: { ...where, ...filled, changes: [...changes, ...filled.changes] }, titles, steps };
}
