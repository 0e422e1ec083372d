import { join } from "node:path";
import { fingerprint, readCache } from "../../base/files/read.ts";
import { writeCache } from "../../base/files/write.ts";
import { VERSION } from "../../base/version.ts";
import type { HookEvent } from "../../index.ts";
import { MEMORY, PRIVATE_MEMORY, PROFILE } from "../../model/spaces.ts";
import { project, settings } from "../../workspace/context.ts";
import { files } from "../../workspace/memory/files.ts";
import { marks } from "../../workspace/state/session-marks.ts";
import type { HookCall } from "./answer.ts";

type SubagentStart = HookCall<Extract<HookEvent, { type: "subagent-start" }>>;

async function compose({ workspace, limit }: SubagentStart): Promise<string> {
  const { briefer, render } = await import("../brief.ts");
  const parts = await (await briefer(workspace)).firstTier();
  const brief = await render(workspace, "# cpr memory: standing notes on this project", parts, { characters: limit });
  return brief.shown.length > 0 ? brief.text : "";
}

/** Sub-agents start far more often than these files change. */
async function standingNotes(call: SubagentStart): Promise<string> {
  const { use } = call.workspace;
  const { resume, ccl, plugins, user } = use(settings);
  const sources = [PROFILE, MEMORY, PRIVATE_MEMORY].map((file) => fingerprint(use(files).absolute(file)));
  const inputs = JSON.stringify([VERSION, resume, ccl, plugins, user, call.limit, sources]);
  const path = join(use(project).stateDir, "cache", "subagent.json");
  const cached = readCache<{ inputs: string; text: string }>(path);
  if (cached?.inputs === inputs) return cached.text;
  const text = await compose(call);
  writeCache(path, { inputs, text });
  return text;
}

/** A sub-agent does not get the session's brief, so it is given L1. */
export async function startSubagent(call: SubagentStart): Promise<string | undefined> {
  const { workspace, event } = call;
  const text = await standingNotes(call);
  return text && workspace.get(marks).first(event.sessionId, `subagent ${event.subagent}`) ? text : undefined;
}
