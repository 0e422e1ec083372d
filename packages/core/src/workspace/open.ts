import { BUILT_IN_PLUGINS } from "../../../cli/src/built-in-plugins.ts";
import { Container } from "../base/container.ts";
import { type Environment, findHome } from "../base/places/home.ts";
import { findProject } from "../base/places/project.ts";
import { approvalOf } from "./config/approval.ts";
import { loadConfiguration } from "./config/load.ts";
import { guardHome, guardProject } from "./config/private-places.ts";
import { refuseUnknown } from "./config/unknown.ts";
import { PluginHost } from "./plugins/host.ts";
import * as base from "./wiring-base.ts";

export type Workspace = Container;

async function loadPlugins(specifiers: string[], root: string, approved: boolean): Promise<PluginHost> {
  if (specifiers.length === 0) return new PluginHost(BUILT_IN_PLUGINS);
  if (!approved) {
    return new PluginHost(BUILT_IN_PLUGINS, [], ["The plugins in .cprrc are not loaded until you run `cpr trust`."]);
  }
  const { loadOutsidePlugins } = await import("./plugins/outside.ts");
  const { plugins, problems } = await loadOutsidePlugins(specifiers, root);
  return new PluginHost(BUILT_IN_PLUGINS, plugins, problems);
}

/**
 * The environment of what runs by itself, where no person is there to mend a setting. The worker and the pull that a
 * hook starts inherit it.
 */
export function unattended(env: Environment): Environment {
  return { ...env, CPR_UNATTENDED: "1" };
}

/** The services for the project that `cwd` lies in. It works before `cpr init` too, with default settings. */
export async function openWorkspace(cwd: string, env: Environment): Promise<Workspace> {
  const project = findProject(cwd);
  const home = findHome(env);
  guardHome(home);
  const configuration = await loadConfiguration(project, home, env);
  if (!env.CPR_UNATTENDED) refuseUnknown(configuration.unknown);
  const approval = approvalOf(project, configuration.settings, home, env);
  guardProject(project, approval.approved || approval.changed.length > 0);
  return new Container()
    .provide(base.environment, env)
    .provide(base.home, home)
    .provide(base.project, project)
    .provide(base.configuration, configuration)
    .provide(base.approval, approval)
    .provide(base.plugins, await loadPlugins(configuration.settings.plugins, project.root, approval.approved));
}
