import type { FileRef } from "../../model/spaces.ts";
import type { TranscriptRef } from "../../ports/agent/transcripts.ts";

export interface CaptureResult extends TranscriptRef {
  /** The digest. A session in which nothing happened has none. */
  log?: FileRef;
  /** Whether any memory file was written. */
  changed: boolean;
  /** What had to be skipped, such as a damaged record. */
  problems: string[];
  /** True if the transcript could not be captured at all. `problems` says why. */
  failed?: boolean;
}

export function digestFile(name: string): FileRef {
  return { space: "private", path: `sessions/${name}.md` };
}
