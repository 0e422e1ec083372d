import { join } from "node:path";
import { type Provider, provide } from "../../base/container.ts";
import { readCache } from "../../base/files/read.ts";
import { writeAtomic } from "../../base/files/write.ts";
import { stateDir } from "../../workspace/context.ts";
import type { Digest } from "./digest/digest.ts";
import type { RawPosition } from "./raw-text.ts";

const VERSION = 2;

/** How far one session has been captured. Without it, capture starts again and comes to the same files. */
export interface CaptureState {
  /** The transcript's, when it was last read. */
  signature: string;
  cursor: unknown;
  /** The log's name without `.md`, once it has one. */
  name?: string;
  digest: Digest;
  raw: RawPosition;
}

/** The state of each captured session, in `.state/capture/`. */
export class CaptureStates {
  private readonly folder: string;

  constructor(stateDir: string) {
    this.folder = join(stateDir, "capture");
  }

  read(sessionId: string): CaptureState | undefined {
    const saved = readCache<CaptureState & { version: number }>(this.path(sessionId));
    return saved?.version === VERSION && saved.digest && saved.raw ? saved : undefined;
  }

  write(sessionId: string, state: CaptureState): void {
    writeAtomic(this.path(sessionId), JSON.stringify({ ...state, version: VERSION }), { flush: false });
  }

  private path(sessionId: string): string {
    return join(this.folder, `${sessionId.slice(0, 150).replace(/[^\w-]/g, "_")}.json`);
  }
}

export const captureStates: Provider<CaptureStates> = provide(CaptureStates, [stateDir]);
