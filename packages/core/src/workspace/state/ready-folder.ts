import { join } from "node:path";
import type { Home } from "../../base/places/home.ts";

/** Holds the briefs that are left ready. The shell runs what is in it, so it is where no clone can put a file. */
export const readyFolder = (home: Pick<Home, "stateDir">): string => join(home.stateDir, "ready");
