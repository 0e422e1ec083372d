import type { Arrival } from "../report.ts";
import type { Header } from "./store.ts";

/** Who changed these files, among commits that have just arrived. A cut stands in for the edits that it hides. */
export function arrivalsOf(commits: Header[], paths: string[]): Arrival[] {
  const changed = new Set(paths);
  const explained = new Set<string>();
  const byWriter = new Map<string, { author: string; machine: string; paths: Set<string> }>();
  for (const kind of ["edit", "cut"]) {
    for (const { author, machine, changes } of commits.filter((commit) => commit.kind === kind)) {
      const writer = byWriter.get(`${author}@${machine}`) ?? { author, machine, paths: new Set() };
      for (const { path } of changes) {
        if (!changed.has(path) || (kind === "cut" && explained.has(path))) continue;
        explained.add(path);
        writer.paths.add(path);
        byWriter.set(`${author}@${machine}`, writer);
      }
    }
  }
  return [...byWriter.values()].map((writer) => ({ ...writer, paths: [...writer.paths].sort() }));
}
