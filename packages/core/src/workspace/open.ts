import { realpathSync } from "node:fs";
import { given, type Provider, Scope } from "../base/container.ts";
import { type Environment, findHome } from "../base/places/home.ts";
import { KnownFolders } from "../base/places/known-folders.ts";
import { findProject } from "../base/places/project.ts";
import { isSandboxed, isWalledOff } from "../base/places/sandbox.ts";
import { approvalOf } from "./config/approval.ts";
import { loadConfiguration } from "./config/load.ts";
import { guardHome, guardProject } from "./config/private-places.ts";
import { refuseUnknown } from "./config/unknown.ts";
import * as context from "./context.ts";
import { type LazyPlugin, PluginHost } from "./plugins/host.ts";
import { foundIn, outboxPlaces } from "./state/outbox-places.ts";

export type Workspace = Scope;

export type Open = (cwd: string, env: Environment) => Promise<Workspace>;

/** Opens another project, or this one afresh, with the same built-in plugins. */
export const opener: Provider<Open> = given("opener");

async function loadPlugins(
  builtIn: LazyPlugin[],
  specifiers: string[],
  root: string,
  approved: boolean,
): Promise<PluginHost> {
  if (specifiers.length === 0) return new PluginHost(builtIn);
  if (!approved) {
    return new PluginHost(builtIn, [], ["The plugins in .cprrc are not loaded until you run `cpr trust`."]);
  }
  const { loadOutsidePlugins } = await import("./plugins/outside.ts");
  const { plugins, problems } = await loadOutsidePlugins(specifiers, root);
  return new PluginHost(builtIn, plugins, problems);
}

/**
 * The environment of what runs by itself, where no person is there to mend a setting. The worker and the pull that a
 * hook starts inherit it.
 */
export function unattended(env: Environment): Environment {
  return { ...env, CPR_UNATTENDED: "1" };
}

/**
 * The services for the project that `cwd` lies in. It works before `cpr init` too, with default settings.
 * What a sandbox left in an outbox is taken in first, so that no reader misses it.
 */
export async function openWorkspace(cwd: string, env: Environment, builtIn: LazyPlugin[]): Promise<Workspace> {
  const home = findHome(env);
  const project = findProject(cwd, home);
  guardHome(home);
  const configuration = await loadConfiguration(project, home, env);
  if (!env.CPR_UNATTENDED) refuseUnknown(configuration.unknown);
  const approval = approvalOf(project, configuration.settings, home, env);
  guardProject(project, approval.approved || approval.changed.length > 0);
  const start = realpathSync.native(cwd);
  const known = new KnownFolders(home, configuration.settings.project ?? project.mainRoot);
  const places = outboxPlaces(project, start, known.list("starts"));
  // A hook has nobody to leave its work to, wherever it runs.
  const confined = !env.CPR_UNATTENDED && (isWalledOff(project.stateDir) || isSandboxed(home, env));
  const workspace = new Scope()
    .set(context.outboxes, confined ? new (await import("./state/outbox.ts")).Outboxes(project, places) : undefined)
    .set(opener, (dir, otherEnv) => openWorkspace(dir, otherEnv, builtIn))
    .set(context.environment, env)
    .set(context.home, home)
    .set(context.project, project)
    .set(context.configuration, configuration)
    .set(context.approval, approval)
    .set(context.plugins, await loadPlugins(builtIn, configuration.settings.plugins, project.root, approval.approved));
  if (!approval.approved || confined) return workspace;

  if (project.root !== project.mainRoot) known.add("roots", [project.root]);
  if (env.CPR_UNATTENDED && start !== project.mainRoot) known.add("starts", [start]);
  if (foundIn(places).length > 0) await workspace.get((await import("./state/intake.ts")).intake).takeIn(places);
  return workspace;
}
