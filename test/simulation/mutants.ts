/** A change to the source that takes out part of one numbered rule of docs/sync-format.md. */
export interface Mutant {
  file: string;
  find: string;
  replace: string;
  /** Where the search for a run that notices starts. It only saves time. */
  seed: number;
}

export const MUTANTS: Record<string, Mutant> = {
  "1: a skipped file keeps its base": {
    file: "features/sync/folder/updates.ts",
    find: "if (base) plan.bases.set(path, { hash: base.hash });",
    replace: "if (tree.has(path)) plan.bases.set(path, { hash: tree.get(path) });",
    seed: 18,
  },
  "1: updates are journalled": {
    file: "features/sync/engine.ts",
    find: "folder.recover(state, options.dryRun);",
    replace: "folder.recover(Object.assign(state, { journal: [] }));",
    seed: 1,
  },
  "2: several nearest ancestors are merged into one base": {
    file: "features/sync/history/merger.ts",
    find: "const bases = await this.basesOf(others, tip);",
    replace: "const bases = (await this.basesOf(others, tip)).slice(0, 1);",
    seed: 1,
  },
  "2: marks only display a conflict": {
    file: "model/merge/pieces.ts",
    find: 'text: [unmarked(first), ...rest].join("\\n"),',
    replace: 'text: [first, ...rest].join("\\n"),',
    seed: 2,
  },
  "3: equal heads cause no merge": {
    file: "features/sync/run.ts",
    find: "let heads = settled ? tips",
    replace: "let heads = tips.length < 2 ? tips",
    seed: 1,
  },
  "3: an empty listing resets nothing": {
    file: "features/sync/engine.ts",
    find: "const encrypted = remote.key && remote.name;",
    replace: `const encrypted = remote.key && remote.name;
      if (listing.heads.length === 0) Object.assign(state, { heads: [], bases: new Map() });`,
    seed: 3,
  },
  "4: what the remote holds is worked out each time": {
    file: "features/sync/remote/push.ts",
    find: "await remote.putCommit(id, history.bytes(id));",
    replace: `globalThis.sent ??= new Set();
      if (!globalThis.sent.has(id)) await remote.putCommit(id, history.bytes(id));
      globalThis.sent.add(id);`,
    seed: 1,
  },
  "4: a missing commit is asked for": {
    file: "features/sync/remote/push.ts",
    find: "wants: [...lacking].filter((id) => !listing.wants.includes(id)),",
    replace: "wants: [],",
    seed: 1,
  },
  "5: versions that history holds are not additions": {
    file: "features/sync/folder/snapshot.ts",
    find: "{ text: newest, retired }",
    replace: "{ text: newest, retired: base === undefined ? undefined : retired }",
    seed: 9,
  },
  "5: an entry that came and went between syncs is retired": {
    file: "features/sync/folder/snapshot.ts",
    find: "writtenVersions(scan.created)",
    replace: "writtenVersions([])",
    seed: 1,
  },
  "6: a missing file is restored": {
    file: "features/sync/folder/snapshot.ts",
    find: "const held = [...scan.unreadable];",
    replace: `const held = [...scan.unreadable];
      for (const path of bases.keys()) if (!scan.files.has(path)) tree.delete(path);`,
    seed: 2,
  },
  "6: dropping most of a long file is held back": {
    file: "features/sync/folder/snapshot.ts",
    find: "(mayDrop ? undefined : bigDropIn(path, base, text, () => this.linesGained(input, path))) ??",
    replace: "",
    seed: 2,
  },
  "7: what a folder pulled with the old key is not passed on": {
    file: "features/sync/engine.ts",
    find: "if (options.confirm !== true) refuseLatecomers(",
    replace: "if (false) refuseLatecomers(",
    seed: 11,
  },
  "7: a machine keeps the records that it has seen": {
    file: "features/sync/remote/remote.ts",
    find: "const records = [...listed, ...kept];",
    replace: "const records = listed;",
    seed: 3,
  },
  "7: only signed markers count": {
    file: "features/sync/remote/remote.ts",
    find: "this.successor ? signed : markers",
    replace: "this.successor ? markers : markers",
    seed: 3,
  },
};
