import type { Workspace } from "../../workspace/open.ts";
import type { Arrival } from "./report.ts";
import { type Route, routes } from "./routes.ts";
import { type SpaceState, syncState as state } from "./status/state.ts";

export type { SpaceState };
export const syncState = (w: Workspace): SpaceState[] => w.get(state).spaces(); // SHIM
export const arrivals = (w: Workspace, delivered: boolean): Arrival[] => w.get(state).arrivals(delivered); // SHIM
export const routesOrProblem = (w: Workspace): Route[] | string => w.get(routes).orProblem(); // SHIM
