import { posix } from "node:path";

/** At most about `most` names for these paths: the fullest of the deepest folders stand in for their files. */
export function folded(paths: string[], most: number): string[] {
  let counts = new Map(paths.map((path) => [path, 1]));
  while (counts.size > most) {
    const within = new Map<string, number>();
    for (const name of counts.keys()) {
      for (let at = name; posix.dirname(at) !== posix.dirname(posix.dirname(at)); at = posix.dirname(at)) {
        const folder = `${posix.dirname(at)}/`;
        within.set(folder, (within.get(folder) ?? 0) + 1);
      }
    }
    const depth = (folder: string): number => folder.split("/").length;
    const [folder] =
      [...within].filter(([, names]) => names > 1).sort((a, b) => depth(b[0]) - depth(a[0]) || b[1] - a[1])[0] ?? [];
    if (!folder) break;
    const next = new Map<string, number>();
    for (const [name, count] of counts) {
      const key = name.startsWith(folder) ? folder : name;
      next.set(key, (next.get(key) ?? 0) + count);
    }
    counts = next;
  }
  return [...counts].map(([name, count]) => (count > 1 ? `${name} (${count} files)` : name));
}
