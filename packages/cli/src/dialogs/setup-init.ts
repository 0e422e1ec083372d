import { statSync } from "node:fs";
import { basename, join } from "node:path";
import { CprError } from "@cpr-memory/core/base/errors";
import type { FileChange } from "@cpr-memory/core/base/files/changes";
import { newProjectId, rememberProjectId } from "@cpr-memory/core/features/setup/project-id";
import {
  agentSetup,
  approve,
  carryOut,
  describeTerms,
  launcher,
  setupTarget,
  shownChanges,
} from "@cpr-memory/core/features/setup/wiring";
import { AGENT_COMMANDS } from "@cpr-memory/core/ports/agent/setup";
import { approval, home, project, settings } from "@cpr-memory/core/workspace/context";
import type { Workspace } from "@cpr-memory/core/workspace/open";
import { open } from "../built-in-plugins.ts";
import { anyWorkspace } from "../command.ts";
import { requireYes } from "../terminal/ask.ts";
import { warn } from "../terminal/output.ts";
import { type Filled, fillMemory } from "./setup-fill.ts";

export interface InitOptions {
  yes?: boolean;
  global?: boolean;
  statusline?: boolean;
  dryRun?: boolean;
}

export interface InitResult extends Filled {
  /** Null where only the user's settings were set up. */
  root: string | null;
  project: string | null;
}

/** A `.cprrc` that came with the repository is someone else's word until this user has seen it. */
async function confirmTerms({ use }: Workspace, options: InitOptions): Promise<void> {
  const { configFile } = use(project);
  if (!configFile || use(approval).approved) return;
  warn(`${basename(configFile)} asks for:\n${describeTerms(use(settings))}`);
  if (!options.dryRun) await requireYes("Approve these on this machine?", options);
}

export async function initialise(options: InitOptions): Promise<InitResult> {
  const before = await open(process.cwd(), process.env);
  const found = before.get(project);
  const userHome = before.get(home);
  // A `.cprrc` in, say, the home folder would claim every folder below it.
  const inProject = Boolean(!options.global || found.checkout || found.configFile);
  if (inProject && statSync(found.memoryDir, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw new CprError(`${found.memoryDir} is a file, and cpr needs that name for its folder. Move it and try again.`);
  }
  await confirmTerms(before, options);

  const newId = inProject && !found.configFile ? newProjectId(found, userHome) : undefined;
  const config: FileChange = {
    path: join(found.mainRoot, ".cprrc"),
    before: undefined,
    after: `${JSON.stringify({ project: newId }, null, 2)}\n`,
    about: "the project's id; commit it",
  };
  const agent = await agentSetup(process.env);
  const target = setupTarget(options.global, inProject ? found : undefined, userHome);
  const wanted = { launcher: launcher(), allowed: AGENT_COMMANDS, statusLine: Boolean(options.statusline) };
  const plan = await carryOut(
    () => {
      const { changes, remarks } = agent.install(target, wanted);
      return { changes: newId ? [config, ...changes] : changes, remarks };
    },
    userHome,
    options.dryRun,
  );
  for (const remark of plan.remarks) warn(remark);

  const result: InitResult = {
    root: inProject ? found.mainRoot : null,
    project: newId ?? before.get(settings).project ?? null,
    changes: shownChanges(plan.changes, found.root),
    pulled: 0,
    captured: 0,
    imported: [],
  };
  if (options.dryRun || !inProject) return result;

  if (newId) rememberProjectId(found, newId, userHome);
  const isNew = !before.get(approval).approved;
  if (isNew) await approve(await open(process.cwd(), process.env));
  const filled = await fillMemory(await anyWorkspace(), isNew, options);
  return { ...result, ...filled, changes: [...result.changes, ...filled.changes] };
}
