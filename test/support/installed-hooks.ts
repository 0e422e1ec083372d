import { commandLine } from "../../packages/core/src/ports/agent/kit/command-line.ts";
import type { TestProject } from "./sandbox.ts";

/** Each agent's settings, and the event that brings the brief. */
const STARTS = {
  "claude-code": [".claude/settings.local.json", "SessionStart"],
  codex: [".codex/hooks.json", "SessionStart"],
  gemini: [".gemini/settings.json", "BeforeAgent"],
};

/** The shell command that `cpr init` gave an agent for a session's start. It answers any other payload too. */
export function startCommand(project: TestProject, agent: string): string {
  if (agent === "opencode") {
    const [, launcher] = /"launcher":\s*(\[.*?"cpr"\s*\])/s.exec(project.read(".opencode/plugins/cpr.ts"));
    return `exec ${commandLine(JSON.parse(launcher), "hook", agent)}`;
  }
  const [file, event] = STARTS[agent];
  return JSON.parse((agent === "gemini" ? project.machine.home : project).read(file)).hooks[event][0].hooks[0].command;
}

/** Whether the shell printed a ready brief for this session, which has had no prompt yet. */
export const startedByShell = (project: TestProject, sessionId: string): boolean =>
  project.exists(`.cpr/.state/cache/hooks/given.${sessionId}`);
