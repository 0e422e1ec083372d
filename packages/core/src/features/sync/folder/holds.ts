import { vaultFolder } from "../../../model/spaces.ts";
import type { Held } from "../report.ts";

export type FindSecrets = (text: string) => Promise<{ line: number; kind: string }[]>;

const LONG_FILE_LINES = 20;
/** Some secrets are known by the name or the header above them. */
const CONTEXT_LINES = 60;

const linesOf = (text: string): string[] => text.split(/\r\n|\n|\r/);

export function filledLines(text: string): string[] {
  return linesOf(text).flatMap((line) => line.trim() || []);
}

/** A secret or `<private>` text that someone added. Lines that history already has are past saving by this. */
export async function secretIn(
  path: string,
  text: string,
  synced: string[],
  find: FindSecrets,
): Promise<Held | undefined> {
  const lines = linesOf(text);
  const known = new Set(synced.flatMap(linesOf));
  const firstNew = lines.findIndex((line) => !known.has(line));
  if (firstNew < 0) return undefined;
  // Reading a growing log from the top at every turn would take quadratic time.
  const nearby = Math.max(0, firstNew - CONTEXT_LINES);
  if (nearby > 0 && (await find(lines.slice(nearby).join("\n"))).length === 0) return undefined;
  const found = await find(text);
  if (found.length === 0) return undefined;

  const identity = (all: string[], { line, kind }: { line: number; kind: string }): string =>
    `${kind} ${all[line - 1]}`;
  const old = new Map<string, number>();
  for (const version of new Set(synced)) {
    const all = linesOf(version);
    const own = new Map<string, number>();
    for (const each of await find(version)) own.set(identity(all, each), (own.get(identity(all, each)) ?? 0) + 1);
    for (const [key, count] of own) old.set(key, Math.max(count, old.get(key) ?? 0));
  }
  const added = found.find((each) => {
    const left = old.get(identity(lines, each)) ?? 0;
    old.set(identity(lines, each), left - 1);
    return left <= 0;
  });
  return added && { path, kind: "secret", reason: `Line ${added.line} has a secret (${added.kind}). Take it out.` };
}

/** An edit that drops most of a long file. `moved` has the lines that other files gained, as when tidying. */
export function bigDropIn(path: string, before: string, after: string, moved: () => Set<string>): Held | undefined {
  // The changelog loses the events of deleted entries. Held back, it would keep them in what is published.
  if (path.startsWith(`${vaultFolder("shared", "events")}/`)) return undefined;
  const [old, now] = [filledLines(before), filledLines(after)];
  if (old.length < LONG_FILE_LINES || now.length * 2 >= old.length) return undefined;
  const kept = new Set(now);
  const elsewhere = moved();
  const lost = old.filter((line) => !kept.has(line) && !elsewhere.has(line)).length;
  if (lost * 2 <= old.length) return undefined;
  const reason = `It lost ${lost} of its ${old.length} lines. \`cpr sync --yes\` confirms that, and \`cpr restore\` with its path undoes it.`;
  return { path, kind: "drop", reason };
}
