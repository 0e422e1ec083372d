import type { Use } from "../../base/container.ts";
import { files } from "../../workspace/wiring-base.ts";
import { events, identity } from "../../workspace/wiring-events.ts";
import { sessionCatalog } from "../../workspace/wiring-sessions.ts";
import { type CaptureCollaborators, Capturer } from "./capturer.ts";
import { forgotten } from "./wiring-forgotten.ts";

/** Not a service: a capturer remembers which logs there were, so each batch of transcripts gets a new one. */
export function createCapturer(use: Use, own: Pick<CaptureCollaborators, "states" | "roots">): Capturer {
  return new Capturer({
    ...own,
    forgotten: use(forgotten),
    files: use(files),
    catalog: use(sessionCatalog),
    events: use(events),
    identity: use(identity),
  });
}
