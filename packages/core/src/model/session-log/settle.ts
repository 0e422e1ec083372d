import { counted } from "../../base/wording.ts";
import { resolvePath } from "../shell/paths.ts";
import { achieves, type Goal, goalOf, mainSteps, stepsOf } from "../shell/steps.ts";
import { type FailedAttempt, isOpen, type SessionLog } from "./log.ts";
import { parseRun, type Run } from "./runs.ts";

/** Stands for the project's root, which a log does not name. */
const ROOT = "/project";

type Outcome = Pick<Run, "passed" | "time"> & { goal: Goal };

const endOf = ({ lastActivity, started }: SessionLog): number => Date.parse(lastActivity ?? started ?? "");

function outcomes({ command, folder, passed, time }: Run): Outcome[] {
  return mainSteps(stepsOf(command, resolvePath(ROOT, folder))).map((step) => ({ goal: goalOf(step), passed, time }));
}

/** A log that lists no runs still says what worked after its own failures. */
function outcomesIn(log: SessionLog): Outcome[] {
  if (log.runs.length > 0) return log.runs.flatMap((item) => parseRun(item) ?? []).flatMap(outcomes);
  return log.failures.flatMap(({ command, worked }) =>
    command && worked ? outcomes({ command: worked, folder: ".", passed: true, time: endOf(log) }) : [],
  );
}

/** What has to pass, where and after when. Without a run of its own to say, that is at the root, after the session. */
function wantedBy({ command = "" }: FailedAttempt, log: SessionLog, own: Outcome[]): Outcome[] {
  return outcomes({ command, folder: ".", passed: false, time: endOf(log) }).flatMap((wanted) => {
    const { name, targets } = wanted.goal;
    const runs = own.filter(({ goal, passed }) => !passed && goal.name === name && `${goal.targets}` === `${targets}`);
    // It may have gone there by an absolute path, which only a run at the root is known to cover.
    return runs.length > 0 ? runs : { ...wanted, goal: { ...wanted.goal, folder: ROOT } };
  });
}

/** A digest's outcome counts its open failures. */
function recounted(outcome: string | undefined, open: number): string | undefined {
  const parts = outcome?.split(", ").flatMap((part) => {
    if (!/^\d+ unresolved failures?$/.test(part)) return part;
    return open > 0 ? counted(open, "unresolved failure") : [];
  });
  return parts?.join(", ") || undefined;
}

export function settled(logs: SessionLog[], branch: string | undefined): SessionLog[] {
  const all = logs.map((log) => ({ log, runs: outcomesIn(log) }));
  return all.map(({ log, runs }) => {
    const counts = (other: SessionLog): boolean =>
      other !== log && (!other.branch || !log.branch || other.branch === log.branch || other.branch === branch);
    const passes = all.flatMap((other) => (counts(other.log) ? other.runs.filter(({ passed }) => passed) : []));
    const isMet = ({ goal, time }: Outcome): boolean =>
      passes.some((pass) => pass.time > time && achieves(pass.goal, goal));
    const failures = log.failures.filter((attempt) => {
      const wanted = isOpen(attempt) ? wantedBy(attempt, log, runs) : [];
      return wanted.length === 0 || !wanted.every(isMet);
    });
    if (failures.length === log.failures.length) return log;
    return { ...log, failures, outcome: recounted(log.outcome, failures.filter(isOpen).length) };
  });
}
