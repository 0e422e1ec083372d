import { homedir } from "node:os";
import { join } from "node:path";
import type { Environment } from "@cpr-memory/core";

export function configDir(env: Environment): string {
  return join(env.HOME || homedir(), ".cursor");
}
