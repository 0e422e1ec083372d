/** The files that a patch in the client's own format changes, as it spells them. */
export function patchedFiles(patch: string): { path: string; created: boolean }[] {
  return [...patch.matchAll(/^\*\*\* (Add File|Update File|Delete File|Move to): (.+)$/gm)].map(
    ([, verb, path = ""]) => ({
      path: path.trim(),
      created: verb === "Add File" || verb === "Move to",
    }),
  );
}
