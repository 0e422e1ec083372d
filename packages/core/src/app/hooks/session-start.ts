import { messageOf } from "../../base/errors.ts";
import { counted } from "../../base/wording.ts";
import { changedParts, type Told, toldAfter, toldBy } from "../../features/brief/changes.ts";
import { captureSession, pendingTranscripts } from "../../features/capture/wiring-capture.ts";
import type { HookEvent } from "../../index.ts";
import { unknownNotice } from "../../workspace/config/unknown.ts";
import { configuration, home, settings } from "../../workspace/context.ts";
import { sessionCatalog } from "../../workspace/memory/session-catalog.ts";
import { failures } from "../../workspace/state/failure-log.ts";
import { marks } from "../../workspace/state/session-marks.ts";
import { type BriefOptions, briefParts, render, TITLE } from "../brief.ts";
import { pullForSession } from "../sync-pull.ts";
import { handOver } from "../worker/wake.ts";
import type { HookCall } from "./answer.ts";

type Start = HookCall<Extract<HookEvent, { type: "session-start" }>>;

const CHANGES_TITLE = "# cpr memory: what changed since the brief above";
/** How long a start waits for capture, its own or a worker's. The worker finishes what is left. */
const CAPTURE_MS = 2500;
/** The sessions most likely to be in this brief. */
const CAUGHT_UP_NOW = 3;
const PULL_MS = 1500;
const BEHIND = "Sync did not finish in time or failed, so this may be behind what other machines have. Run `cpr sync`.";

/** Captures what the brief is about to need. Resolves to how many sessions had something new. */
async function captureFirst({ workspace, agent, event }: Start): Promise<number> {
  const { sessionId, transcript } = event;
  const missed =
    event.source === "compacted" ? [{ agent, sessionId, transcript }] : await pendingTranscripts(workspace);
  for (const session of missed.slice(0, CAUGHT_UP_NOW)) {
    const result = await captureSession(workspace, { ...session, waitMs: CAPTURE_MS });
    for (const problem of result?.problems ?? []) workspace.get(failures).add("capture", problem);
  }
  return missed.length;
}

/** `missed` is undefined if capture failed or ran out of time. */
function captureNotice(missed: number | undefined): string | undefined {
  const mend = "Run `cpr capture`, then `cpr resume`.";
  if (missed === undefined)
    return `Saving the latest work failed or ran out of time, so it may be missing here. ${mend}`;
  const left = missed - CAUGHT_UP_NOW;
  return left > 0 ? `This leaves out ${counted(left, "earlier session")} still being saved. ${mend}` : undefined;
}

/** A fork does not name the session that it copies, but says how long ago that last spoke. */
function parentOf({ workspace }: Start, idleSeconds: number | undefined): string | undefined {
  if (idleSeconds === undefined) return undefined;
  const distance = (lastActivity: number): number => Math.abs(Date.now() - idleSeconds * 1000 - lastActivity);
  const near = workspace
    .use(sessionCatalog)
    .recent({ limit: 50 })
    .filter(({ lastActivity }) => distance(lastActivity) < 10_000);
  return near.sort((a, b) => distance(a.lastActivity) - distance(b.lastActivity))[0]?.sessionId;
}

export async function startSession(call: Start): Promise<string | undefined> {
  const { workspace, event, limit } = call;
  const { use } = workspace;
  const { auto } = use(settings).sync;
  const pulling = auto && pullForSession(workspace, PULL_MS).catch(() => true);
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, CAPTURE_MS, undefined));
  const missed = await Promise.race([captureFirst(call), late]).catch((error) => {
    use(failures).add("capture", messageOf(error));
    return undefined;
  });
  const unfinished = missed !== 0;

  const reader = event.source === "forked" ? parentOf(call, event.idleSeconds) : event.sessionId;
  const notices = [
    unknownNotice(use(configuration).unknown, use(home)),
    captureNotice(missed),
    (await pulling) ? BEHIND : undefined,
  ].filter((notice) => notice !== undefined);
  const compacted = event.source === "compacted";
  const options: BriefOptions = { reader, compacted, notices, characters: limit, delivered: true };
  const parts = await briefParts(workspace, options);
  const brief = await render(workspace, TITLE, parts, options);

  // After a resume or a fork the old brief is still in the context, and a second one would pile up on it.
  const continued = reader && (event.source === "resumed" || event.source === "forked");
  const saved = continued ? use(marks).read<Told>(reader, "brief") : undefined;
  const told = Array.isArray(saved) && saved.every(Array.isArray) ? saved : undefined;
  const sent = told ? await render(workspace, CHANGES_TITLE, changedParts(parts, brief, told), options) : brief;
  use(marks).write(event.sessionId, "brief", told ? toldAfter(parts, brief, told) : toldBy(brief));

  // The worker also sends what was edited by hand since the last session.
  if (unfinished || auto) {
    const job = { type: unfinished ? "catch-up" : "changed" } as const;
    await handOver(workspace, job).catch((error) => use(failures).add("starting the worker", error));
  }
  return sent.shown.length > 0 ? sent.text : undefined;
}
