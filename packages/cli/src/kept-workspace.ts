import type { Environment } from "@cpr-memory/core";
import { approval, project, requireApproval, settings, type Workspace } from "@cpr-memory/core/workspace";
import { open } from "./built-in-plugins.ts";

/**
 * Approval and settings are checked at every call, since they can change while a server or a script runs. As long as they do
 * not, the workspace is kept, and with it the open index.
 */
export function workspaces(dir: string, env: Environment): () => Promise<Workspace> {
  let kept: { key: string; workspace: Workspace } | undefined;
  return async () => {
    const workspace = await open(dir, env);
    requireApproval(workspace.get(approval));
    const key = JSON.stringify([workspace.get(project), workspace.get(settings)]);
    if (kept?.key !== key) kept = { key, workspace };
    return kept.workspace;
  };
}
