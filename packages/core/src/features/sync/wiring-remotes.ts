import type { Workspace } from "../../workspace/open.ts";
import { type RemoteCheck, remotes } from "./remote/remotes.ts";

export const checkRemotes = (w: Workspace): Promise<RemoteCheck[]> => w.get(remotes).check(); // SHIM
