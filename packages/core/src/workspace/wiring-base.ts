import { type Service, service } from "../base/container.ts";
import type { Environment, Home } from "../base/places/home.ts";
import type { Project } from "../base/places/project.ts";
import type { Clock } from "../base/time.ts";
import type { Configuration, Settings } from "../model/settings.ts";
import type { Approval } from "./config/approval.ts";
import { MemoryFiles } from "./memory/files.ts";
import type { PluginHost } from "./plugins/host.ts";

// Provided by openWorkspace.
export const environment: Service<Environment> = service("environment");
export const home: Service<Home> = service("home");
export const project: Service<Project> = service("project");
export const configuration: Service<Configuration> = service("configuration");
export const approval: Service<Approval> = service("approval");
export const plugins: Service<PluginHost> = service("plugins");

export const settings: Service<Settings> = service("settings", (use) => use(configuration).settings);
export const clock: Service<Clock> = service("clock", () => () => new Date());
export const files: Service<MemoryFiles> = service("files", (use) => new MemoryFiles(use(project), use(home)));
