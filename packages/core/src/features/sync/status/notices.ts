import { counted, shorten } from "../../../base/wording.ts";
import { error, type Problem, warning } from "../../../ports/agent/setup.ts";
import type { Arrival } from "../report.ts";
import type { SpaceState } from "./state.ts";

const MAX_NAMED = 5;

function some(paths: string[]): string {
  const more = paths.length > MAX_NAMED ? ` and ${paths.length - MAX_NAMED} more` : "";
  return paths.slice(0, MAX_NAMED).join(", ") + more;
}

/** What sync needs a person for, each thing once. Conflicts are found in the files themselves. */
export function syncProblems(states: SpaceState[]): Problem[] {
  const problems = states.flatMap(({ paused, lastError, held, restored, problems }) => [
    ...(paused ? [error(`Sync is paused. ${paused}`)] : []),
    ...(lastError && !paused ? [warning(`The last sync failed. ${lastError.message}`)] : []),
    ...held.slice(0, MAX_NAMED).map(({ path, reason }) => warning(`${path} is held back from sync. ${reason}`)),
    ...(restored.length > 0 ? [warning(`Sync brought back ${some(restored)}. \`cpr rm\` deletes a file.`)] : []),
    ...problems.slice(0, MAX_NAMED).map(warning),
  ]);
  return [...new Map(problems.map((problem) => [problem.message, problem])).values()];
}

/** The same, and the conflicts, for the brief. */
export function syncNotices(states: SpaceState[]): string[] {
  const paths = states.flatMap(({ conflicts }) => conflicts);
  const conflicts = `Sync conflict in ${some(paths)}: two versions are marked cpr:conflict until someone keeps one. See \`cpr conflicts\`.`;
  return [...(paths.length > 0 ? [conflicts] : []), ...syncProblems(states).map(({ message }) => message)];
}

/** A few words for a status line. */
export function syncSummary(states: SpaceState[]): string {
  const any = (test: (state: SpaceState) => unknown): boolean => states.some(test);
  if (any(({ conflicts }) => conflicts.length)) return "sync conflict";
  if (any(({ paused }) => paused)) return "sync paused";
  if (any(({ lastError }) => lastError)) return "sync failed";
  if (any(({ held, problems }) => held.length + problems.length)) return "sync incomplete";
  return any(({ lastSuccess, unsent }) => !lastSuccess || unsent) ? "not synced yet" : "synced";
}

/** Undefined if they changed nothing that a reader would open. */
export function describeArrival({ author, machine, paths }: Arrival): string | undefined {
  const sessions = paths.filter((path) => /\/sessions\/[^/]+$/.test(path));
  const others = paths.filter((path) => !/\/(?:sessions|events|raw)\//.test(path));
  const what = [some(others), sessions.length > 0 && counted(sessions.length, "session log")].filter(Boolean);
  return what.length > 0 ? shorten(`${author}@${machine}: ${what.join("; ")}`, 300) : undefined;
}
