import { sync } from "../../app/sync.ts";
import type { Workspace } from "../../workspace/open.ts";
import type { SpaceResult } from "./report.ts";
import type { SyncAllOptions } from "./sync.ts";

export const syncAll = (w: Workspace, options?: SyncAllOptions): Promise<SpaceResult[]> => w.get(sync).all(options); // SHIM
