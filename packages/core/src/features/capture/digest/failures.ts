import type { FailedAttempt } from "../../../model/session-log/log.ts";
import { achieves, type Goal, isAnotherWay } from "../../../model/shell/steps.ts";
import { commandLine } from "./wording.ts";

const MAX_FAILURES = 60;
const MAX_EDITED = 8;
/** For how many successful commands after a failure another way of doing the same is looked for. */
const RETRY_WINDOW = 2;

export interface Failure {
  command: string;
  error: string;
  times: number;
  edited: string[];
  worked?: string;
  /** What has to succeed before it counts as resolved. Empty for a tool call, which is known by `command`. */
  goals: Goal[];
  /** The same for tries at the same thing. */
  key: string;
  /** How many commands have succeeded since. */
  since?: number;
}

const isOpen = ({ worked }: Failure): boolean => worked === undefined;

/** Adds a failure, or counts it with an earlier try that failed alike. Returns how many had to make room. */
export function addFailure(
  failures: Failure[],
  { command, error, goals, telling }: Pick<Failure, "command" | "error" | "goals"> & { telling: boolean },
): number {
  const key = goals.map(({ name, targets, folder }) => [folder, name, ...targets].join(" ")).join("; ") || command;
  const tries = failures.filter((failure) => isOpen(failure) && failure.key === key);
  const same = tries.find((failure) => failure.error === error) ?? (telling ? undefined : tries.at(-1));
  if (same) failures.splice(failures.indexOf(same), 1);
  failures.push(
    same
      ? Object.assign(same, { goals, since: 0, times: same.times + 1 })
      : { command, error, times: 1, edited: [], goals, key },
  );
  if (failures.length <= MAX_FAILURES) return 0;
  return failures.splice(
    Math.max(
      0,
      failures.findIndex((failure) => !isOpen(failure)),
    ),
    1,
  ).length;
}

export function noteEdit(failures: Failure[], path: string): void {
  for (const { edited, goals } of failures) {
    if (goals.length > 0 && edited.length < MAX_EDITED && !edited.includes(path)) edited.push(path);
  }
}

/** Resolves the failures whose goals have now all been reached. */
export function noteSuccess(failures: Failure[], reached: readonly Goal[], command: string): void {
  for (const failure of failures.filter(({ goals }) => goals.length > 0)) {
    failure.since = (failure.since ?? 0) + 1;
    const retried = failure.since <= RETRY_WINDOW && failure.goals.some((goal) => isAnotherWay(command, reached, goal));
    failure.goals = failure.goals.filter((wanted) => !retried && !reached.some((done) => achieves(done, wanted)));
    if (failure.goals.length > 0) continue;
    failure.worked = commandLine(command);
    const repeated = failures.findIndex(({ key, error }) => key === failure.key && error === failure.error);
    if (failures[repeated] !== failure) failure.times += failures.splice(repeated, 1)[0]?.times ?? 0;
  }
}

/** A tool call that worked at a later try taught nothing, so it leaves no trace. */
export function dropFailure(failures: Failure[], command: string): void {
  for (let index = failures.length - 1; index >= 0; index--) {
    if (failures[index]?.key === command) failures.splice(index, 1);
  }
}

/** Of the tries at something that still fails, only the last is shown: the earlier errors are gone. */
export function attemptsOf(failures: readonly Failure[]): FailedAttempt[] {
  return failures.flatMap((failure) => {
    const { command, error, edited, worked, key } = failure;
    const tries = isOpen(failure) ? failures.filter((other) => isOpen(other) && other.key === key) : [failure];
    if (tries.at(-1) !== failure) return [];
    return { command, error, times: tries.reduce((sum, { times }) => sum + times, 0), edited, worked };
  });
}
