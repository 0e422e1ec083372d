import { accessSync, constants, existsSync, readFileSync } from "node:fs";
import { codeOf } from "../errors.ts";
import type { Environment, Home } from "./home.ts";
import { upFrom } from "./project.ts";

/** What agents' sandboxes set, and what starts their process namespace. */
const VARIABLES = ["SANDBOX_RUNTIME", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED"];
const FIRST_PROCESS = /^(?:bwrap|firejail|nsjail|codex-linux)/;

/** Why nothing can be written in a folder, or in the one that it would be made in. Undefined if it can. */
function refusal(folder: string): string | undefined {
  try {
    accessSync(upFrom(folder).find((each) => existsSync(each)) ?? folder, constants.W_OK);
    return undefined;
  } catch (error) {
    return codeOf(error);
  }
}

export function isWritable(folder: string): boolean {
  return refusal(folder) === undefined;
}

/** Whether a mount or a policy keeps this process from writing there. A folder's mode is its owner's choice instead. */
export function isWalledOff(folder: string): boolean {
  return ["EROFS", "EPERM"].includes(refusal(folder) ?? "");
}

/** Whether a process started from here would be cut off from the remote, or be killed when the command ends. */
export function isSandboxed(home: Home, env: Environment): boolean {
  if (VARIABLES.some((name) => env[name]) || isWalledOff(home.stateDir)) return true;
  try {
    return FIRST_PROCESS.test(readFileSync("/proc/1/comm", "utf8"));
  } catch {
    return false;
  }
}
