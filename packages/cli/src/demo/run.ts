import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sampleTranscript } from "./sample.ts";

/** Every chunk of the bundle lies beside the command. */
const COMMAND = join(import.meta.dirname, "cpr.cjs");

/**
 * Captures the sample and returns the next session's brief. The commands run as processes with a project, a home and
 * an environment of their own, so that nothing of the user's is read or written.
 */
export function sampleBrief(): string {
  const home = realpathSync.native(mkdtempSync(join(tmpdir(), "cpr-demo-")));
  try {
    const cwd = join(home, "shop");
    const transcript = join(home, "session.jsonl");
    mkdirSync(join(cwd, ".cpr"), { recursive: true });
    writeFileSync(join(cwd, ".cprrc"), JSON.stringify({ project: "shop" }));
    writeFileSync(transcript, sampleTranscript(cwd, Date.now()));
    const env = {
      TZ: process.env.TZ,
      // With no git to find, a repository round the temporary folder is not asked either.
      PATH: home,
      HOME: home,
      USERPROFILE: home,
      CPR_HOME: join(home, "cpr"),
      CPR_TRUST: "1",
      CPR_SYNC_AUTO: "false",
    };
    const cpr = (...args: string[]): string =>
      execFileSync(process.execPath, [COMMAND, ...args], { cwd, env, encoding: "utf8", windowsHide: true });
    cpr("capture", transcript);
    return cpr("resume").trimEnd();
  } finally {
    rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  }
}
