import type { Use } from "../../base/container.ts";
import { identity } from "../../workspace/config/identity.ts";
import { events } from "../../workspace/memory/event-log.ts";
import { files } from "../../workspace/memory/files.ts";
import { sessionCatalog } from "../../workspace/memory/session-catalog.ts";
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
