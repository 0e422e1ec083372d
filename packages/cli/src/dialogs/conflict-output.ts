import type { OpenConflict, Resolved, Version } from "@cpr-memory/core/features/correct";

export const headingOf = ({ id, path, line }: OpenConflict): string => `${id} in ${path}:${line}`;

export const nameOf = ({ number, author }: Version): string => `${number}, by ${author ?? "someone unknown"}`;

const quoted = (lead: string, version: Version): string =>
  `${lead} ${nameOf(version)}:\n${version.text.replace(/^/gm, "    ")}`;

export const versionsOf = ({ versions }: OpenConflict): string =>
  versions.map((version) => quoted("Version", version)).join("\n");

export function describeConflict(conflict: OpenConflict): string {
  return `${headingOf(conflict)}\n${versionsOf(conflict).replace(/^/gm, "  ")}`;
}

export function describeResolved({ id, path, kept, dropped }: Resolved): string {
  return [
    `Resolved ${id} in ${path}.`,
    quoted("Kept version", kept),
    ...dropped.map((version) => quoted("Removed version", version)),
  ].join("\n");
}
