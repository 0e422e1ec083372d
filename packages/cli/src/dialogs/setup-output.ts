import type { ShownChange } from "@cpr-memory/core/features/setup";
import type { Terms } from "@cpr-memory/core/workspace";
import { columns } from "../terminal/columns.ts";

/** "A", "A and B", "A, B and C". */
export function listed(titles: string[], type: "conjunction" | "disjunction" = "conjunction"): string {
  return new Intl.ListFormat("en-GB", { type }).format(titles);
}

export function describeChanges(changes: ShownChange[]): string[] {
  return changes.length > 0 ? [columns(changes.map(({ action, path, about }) => [`  ${action}`, path, about]))] : [];
}

export function describeTerms({ project, remote, plugins }: Terms): string {
  return columns([
    ["  project", project ?? "none", "whose memory this folder reads and writes"],
    ["  remote", remote ?? "none", "where shared memory is sent"],
    ["  plugins", plugins.join(", ") || "none", "code that cpr runs"],
  ]);
}
