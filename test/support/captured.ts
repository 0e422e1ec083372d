import { utimesSync } from "node:fs";
import { open } from "../../packages/cli/src/built-in-plugins.ts";
import { emptyDigest } from "../../packages/core/src/features/capture/digest/digest.ts";
import { RAW_START } from "../../packages/core/src/features/capture/raw-text.ts";
import { captureStates } from "../../packages/core/src/features/capture/state.ts";
import { agents } from "../../packages/core/src/workspace/plugins/agents.ts";
import { Rollout } from "./codex-rollout.ts";
import { GeminiTranscript } from "./gemini-transcript.ts";
import { OpenCodeSession } from "./opencode-session.ts";
import type { TestProject } from "./sandbox.ts";
import { sessionId, Transcript } from "./transcript.ts";

export const AGENTS = ["claude-code", "codex", "gemini", "opencode"] as const;

export interface Short {
  number: number;
  time: Date;
  prompt: string;
}

function dated(path: string, time: Date) {
  utimesSync(path, time, time);
}

/** Each stores sessions of one turn where its client would. */
export const storeSessions: Record<(typeof AGENTS)[number], (project: TestProject, sessions: Short[]) => void> = {
  "claude-code"(project, sessions) {
    for (const { number, time, prompt } of sessions) {
      const session = new Transcript({ sessionId: sessionId(number), start: time.toISOString() });
      dated(session.prompt(prompt).reply("Done.").save(project), time);
    }
  },
  codex({ dir, machine }, sessions) {
    for (const { number, time, prompt } of sessions) {
      const session = new Rollout(dir, { id: sessionId(number), start: time.toISOString() });
      dated(session.prompt(prompt).reply("Done.").save(machine.home.path(".codex")), time);
    }
  },
  gemini(project, sessions) {
    for (const { number, time, prompt } of sessions)
      dated(new GeminiTranscript(sessionId(number), time.getTime()).prompt(prompt).reply("Done.").save(project), time);
  },
  opencode({ dir, machine }, sessions) {
    const all = new OpenCodeSession(dir);
    all.writes.length = 0;
    for (const { number, time, prompt } of sessions) {
      const session = new OpenCodeSession(dir, sessionId(number), undefined, time.getTime());
      all.writes.push(...session.prompt(prompt).reply("Done.").writes);
    }
    all.save(machine.home);
  },
};

/** Notes every transcript of the project as fully captured, which is far quicker than capturing thousands. */
export async function markCaptured(project: TestProject) {
  const { env, home } = project.machine;
  // This process has another home folder than the machine's.
  const homes = { CODEX_HOME: home.path(".codex"), GEMINI_CLI_HOME: home.dir };
  const workspace = await open(project.dir, { ...env, ...homes, CPR_UNATTENDED: "1" });
  for (const source of (await workspace.get(agents).sources({ all: true })).values()) {
    for (const { sessionId: id, transcript } of source.list([project.dir])) {
      const { signature } = source.stat(transcript);
      workspace.get(captureStates).write(id, { signature, cursor: undefined, digest: emptyDigest(), raw: RAW_START });
    }
  }
}
