import { derive, given, type Provider } from "../base/container.ts";
import type { Environment, Home } from "../base/places/home.ts";
import type { Project } from "../base/places/project.ts";
import type { Clock } from "../base/time.ts";
import type { Configuration, Settings } from "../model/settings.ts";
import type { Approval } from "./config/approval.ts";
import type { PluginHost } from "./plugins/host.ts";
import type { Outboxes } from "./state/outbox.ts";

// What `openWorkspace` finds out, and all else is made from.
export const environment: Provider<Environment> = given("environment");
export const home: Provider<Home> = given("home");
export const project: Provider<Project> = given("project");
export const configuration: Provider<Configuration> = given("configuration");
export const approval: Provider<Approval> = given("approval");
export const plugins: Provider<PluginHost> = given("plugins");
/** Undefined outside a sandbox. */
export const outboxes: Provider<Outboxes | undefined> = given("outboxes");

export const settings: Provider<Settings> = derive((loaded: Configuration) => loaded.settings, [configuration]);
export const stateDir: Provider<string> = derive((found: Project) => found.stateDir, [project]);
export const clock: Provider<Clock> = derive(() => () => new Date(), []);
