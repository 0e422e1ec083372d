import { parseSessionLog } from "../../packages/core/src/model/session-log/log-parse.ts";
import type { TestProject } from "../support/sandbox.ts";

/** The project's digests, oldest first. */
export function digests(project: TestProject) {
  return Object.values(project.snapshot(".cpr/private/sessions")).map(parseSessionLog);
}

export function rawText(project: TestProject) {
  return Object.values(project.snapshot(".cpr/private/raw")).join("");
}

/** Every file under `.cpr/`, state included, as one text. */
export function everything(project: TestProject) {
  return JSON.stringify(project.snapshot(".cpr", null));
}
