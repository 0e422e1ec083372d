import assert from "node:assert/strict";
import type { Environment } from "../../../base/places/home.ts";
import type { Agent } from "../agent.ts";
import type { HookMoment } from "../hooks.ts";

/** Temporary folders for one test, and what its session is to hold. */
export interface TestPlace {
  /** An empty project. */
  root: string;
  home: string;
  env: Environment;
  sessionId: string;
  prompt: string;
  reply: string;
}

export interface SampleSession {
  /** Its locator. */
  transcript: string;
  /** The file that the agent appends to. The suite cuts it at every byte, so keep it to a few kilobytes. */
  file?: string;
  /** Where there is no such file: writes the session's next piece, and returns false if there was none left. */
  grow?(): boolean | Promise<boolean>;
}

/** What the agent's client would write and send. Each is needed only if the agent has the part that it is for. */
export interface AgentSamples {
  /** Variables, besides HOME, that keep the agent inside `home`. */
  env?(home: string): Environment;
  /** `hooks`: a payload of that session in `root` for each moment that the agent has. The prompt's holds `prompt`. */
  payloads?(place: TestPlace): Partial<Record<HookMoment["type"], string>>;
  /** `hooks`: the text that the client takes from a reply. Default: any string in its JSON, or else all of it. */
  delivered?(reply: string): string;
  /** `transcripts`: stores that session, started in `root`, with `prompt` and `reply` in it. */
  session?(place: TestPlace): SampleSession | Promise<SampleSession>;
  /** `setup`: files that the user had before cpr, by absolute path. Lay them out oddly. */
  settings?(place: TestPlace): Record<string, string>;
}

export interface Subject extends TestPlace {
  agent: Agent;
  samples: AgentSamples;
}

export type Checks = Record<string, (subject: Subject) => Promise<void>>;

export function needed<T>(value: T | undefined, what: string): T {
  assert.ok(value, `${what} is missing`);
  return value;
}
