import type { Environment } from "../index.ts";
import { requireApproval } from "../workspace/config/approval.ts";
import { openWorkspace, type Workspace } from "../workspace/open.ts";
import { approval, project, settings } from "../workspace/wiring-base.ts";

/**
 * Approval and settings are checked at every call, since they can change while a server or a script runs. As long as they do
 * not, the workspace is kept, and with it the open index.
 */
export function workspaces(dir: string, env: Environment): () => Promise<Workspace> {
  let kept: { key: string; workspace: Workspace } | undefined;
  return async () => {
    const workspace = await openWorkspace(dir, env);
    requireApproval(workspace.use(approval));
    const key = JSON.stringify([workspace.use(project), workspace.use(settings)]);
    if (kept?.key !== key) kept = { key, workspace };
    return kept.workspace;
  };
}
