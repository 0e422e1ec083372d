import type { Provider } from "../base/container.ts";
import { given, Scope } from "../base/container.ts";
import { type Environment, findHome } from "../base/places/home.ts";
import { findProject } from "../base/places/project.ts";
import { approvalOf } from "./config/approval.ts";
import { loadConfiguration } from "./config/load.ts";
import { guardHome, guardProject } from "./config/private-places.ts";
import { refuseUnknown } from "./config/unknown.ts";
import * as context from "./context.ts";
import type { LazyPlugin } from "./plugins/host.ts";
import { PluginHost } from "./plugins/host.ts";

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

/** The services for the project that `cwd` lies in. It works before `cpr init` too, with default settings. */
export async function openWorkspace(cwd: string, env: Environment, builtIn: LazyPlugin[]): Promise<Workspace> {
  const project = findProject(cwd);
  const home = findHome(env);
  guardHome(home);
  const configuration = await loadConfiguration(project, home, env);
  if (!env.CPR_UNATTENDED) refuseUnknown(configuration.unknown);
  const approval = approvalOf(project, configuration.settings, home, env);
  guardProject(project, approval.approved || approval.changed.length > 0);
  return new Scope()
    .set(opener, (dir, otherEnv) => openWorkspace(dir, otherEnv, builtIn))
    .set(context.environment, env)
    .set(context.home, home)
    .set(context.project, project)
    .set(context.configuration, configuration)
    .set(context.approval, approval)
    .set(context.plugins, await loadPlugins(builtIn, configuration.settings.plugins, project.root, approval.approved));
}
