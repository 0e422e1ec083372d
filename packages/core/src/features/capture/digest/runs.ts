import type { Run } from "../../../model/session-log/runs.ts";
import { relativePath } from "../../../model/shell/paths.ts";
import { goalOf, type Step } from "../../../model/shell/steps.ts";
import type { Digest } from "./digest.ts";
import type { Clean } from "./work.ts";

/** Of checks, and of other commands, so that a day of one-off scripts does not push the tests out. */
const MAX_RUNS = 10;
const MAX_LENGTH = 300;

export type KeptRun = Run & { key: string; check: boolean };

/** Without messages and inline scripts, which say nothing of its goal. */
function commandOf({ words }: Step): string {
  const quoted = (word: string): string =>
    /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  return words
    .filter((word) => /^\S+$/.test(word))
    .map(quoted)
    .join(" ");
}

/** Keeps how each of these steps ended, in place of an earlier run of the same. */
export async function noteRuns(
  digest: Digest,
  steps: readonly Step[],
  { passed, time }: Pick<Run, "passed" | "time">,
  clean: Clean,
): Promise<void> {
  for (const step of steps) {
    const { name, targets, check } = goalOf(step);
    const place = relativePath(digest.root, step.folder);
    const [command, folder] = [commandOf(step), place === "." ? place : await clean(place)];
    if (step.role === "chore" || command.length + folder.length > MAX_LENGTH) continue;
    const key = [folder, name, ...targets].join(" ");
    const runs = (digest.runs ?? []).filter((run) => run.key !== key);
    runs.push({ command, folder, passed, time, key, check });
    const alike = runs.filter((run) => run.check === check);
    digest.runs = alike.length > MAX_RUNS ? runs.filter((run) => run !== alike[0]) : runs;
  }
}
