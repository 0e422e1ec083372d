import {
  failuresOf,
  requireSynced,
  type SpaceResult,
  type Sync,
  type SyncAllOptions,
} from "@cpr-memory/core/features/sync";
import { counted } from "@cpr-memory/core/kit";
import { columns } from "../terminal/columns.ts";
import { warn } from "../terminal/output.ts";
import { withProgress } from "../terminal/progress.ts";

const MAX_LISTED = 20;

/** Indented, one a line, and cut short if there are many. */
export function listed(lines: string[], max: number = MAX_LISTED): string {
  const more = lines.length > max ? [`and ${lines.length - max} more`] : [];
  return [...lines.slice(0, max), ...more].map((line) => `  ${line}`).join("\n");
}

/** Whether nothing needs anyone's attention. */
export function isClean({ error, paused, conflicts, held, problems }: SpaceResult): boolean {
  return !error && !paused && conflicts.length + held.length + problems.length === 0;
}

function summary(result: SpaceResult, dryRun: boolean): string {
  const { pulled, pushed, uploaded, conflicts, held, problems } = result;
  const sent = pushed.length > 0 ? counted(pushed.length, "file") : uploaded > 0 && "a merge";
  const parts = [
    result.paused && "paused",
    result.error && "failed",
    pulled.length > 0 && `${dryRun ? "would update" : "updated"} ${counted(pulled.length, "file")}`,
    sent && !result.error && `${dryRun ? "would send" : "sent"} ${sent}`,
    conflicts.length > 0 && `conflicts in ${counted(conflicts.length, "file")}`,
    held.length > 0 && `${counted(held.length, "file")} held back`,
    problems.length > 0 && counted(problems.length, "problem"),
  ];
  return parts.filter(Boolean).join(", ") || "no changes";
}

export function describeResults(results: SpaceResult[], dryRun = false): string {
  const table = columns(results.map((result) => [result.space, summary(result, dryRun), result.remote]));
  const plan = results.flatMap(({ pulled, pushed }) => [
    ...pulled.map((path) => `update ${path}`),
    ...pushed.map((path) => `send   ${path}`),
  ]);
  return dryRun && plan.length > 0 ? `${table}\n\n${listed(plan, plan.length)}` : table;
}

/** Says on stderr what needs attention, short of a failure. */
export function warnOf(results: SpaceResult[], dryRun = false): void {
  for (const { restored, held, conflicts, problems } of results) {
    if (restored.length > 0) {
      warn(`Missing, and ${dryRun ? "would be" : "now"} restored (\`cpr rm\` deletes a file):\n${listed(restored)}`);
    }
    if (held.length > 0) warn(`Held back:\n${listed(held.map(({ path, reason }) => `${path}: ${reason}`))}`);
    if (conflicts.length > 0) {
      warn(`Conflicts, with each version marked cpr:conflict. \`cpr conflicts\` shows them:\n${listed(conflicts)}`);
    }
    for (const problem of problems.slice(0, MAX_LISTED)) warn(problem);
  }
}

/** Takes the remotes' changes and this folder's edits into its history. A remote that fails is only remarked on. */
export async function catchUp(sync: Sync, options: SyncAllOptions): Promise<SpaceResult[]> {
  const results = await withProgress("Fetching", (onProgress) => sync.all({ ...options, pull: true, onProgress }));
  requireSynced(
    results.filter(({ paused }) => paused),
    "Nothing was changed.",
  );
  for (const failure of failuresOf(results)) warn(`${failure} Going by this machine's history.`);
  return results;
}
