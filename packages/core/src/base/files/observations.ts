import { existsSync } from "node:fs";
import type { Environment } from "../places/home.ts";
import { utcDay } from "../time.ts";
import { fingerprint } from "./read.ts";

/** A program that was asked something. */
export interface Answer {
  program: string;
  args: string[];
  cwd: string;
  status: number;
  output: string;
}

/** All that a piece of work learnt from outside its process. While they hold, it would come out the same again. */
export interface Observations {
  /** The fingerprint of each file that was read, and of each folder that was listed. */
  read: Record<string, string>;
  /** Whether each of the other paths that were asked about exists. */
  exists: Record<string, boolean>;
  /** As `noteOf` gives them. */
  variables: Record<string, Noted>;
  answers: Answer[];
  /** In UTC. */
  day: string;
}

/** A variable's value, or only its length if it may hold a credential. Null if it is not set. */
export type Noted = string | number | null;

/** As long as the brief waits for git. */
const PATIENCE_MS = 1000;

export function noteOf(name: string, value: string | undefined): Noted {
  if (value === undefined) return null;
  return /KEY|SECRET|TOKEN|PASS/.test(name) || /\/\/.*[@?]/s.test(value) ? value.length : value;
}

export function filesHold({ read, exists }: Observations): boolean {
  try {
    return (
      Object.entries(read).every(([path, stamp]) => fingerprint(path) === stamp) &&
      Object.entries(exists).every(([path, found]) => existsSync(path) === found)
    );
  } catch {
    return false;
  }
}

/** The programs are asked last, since that takes longest and the files say whether they may be run. */
export function allHold(seen: Observations, env: Environment): boolean {
  const isRepeated = ({ program, args, cwd, status, output }: Answer): boolean => {
    const { spawnSync } = process.getBuiltinModule("node:child_process");
    const now = spawnSync(program, args, { cwd, env, encoding: "utf8", timeout: PATIENCE_MS, windowsHide: true });
    return now.status === status && now.stdout === output;
  };
  return (
    seen.day === utcDay() &&
    Object.entries(seen.variables).every(([name, noted]) => noteOf(name, env[name]) === noted) &&
    filesHold(seen) &&
    seen.answers.every(isRepeated)
  );
}
