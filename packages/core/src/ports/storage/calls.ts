import { setMaxListeners } from "node:events";
import { CprError } from "../../base/errors.ts";
import { ATTENDED, type Patience } from "./patience.ts";

/** The lengths of silence at which an adapter may try its requests again. */
const STALLS_MS = [3000, 9000, 21_000];
// Silence is counted in ticks, so that a busy event loop or a sleeping laptop is not blamed on the remote.
const TICK_MS = 500;

export interface Remote {
  /** For messages, so it holds no credential. */
  name: string;
  /** What went wrong and what to do about it. */
  explain(error: unknown): string;
  /** What to check when nothing answers. */
  whenSilent: string;
  /** Called a few times during a silence, before the calls are given up. */
  onStall?(): void;
}

/**
 * An adapter's calls in flight. They fail together once nothing has moved for a while, so a slow transfer, or a call
 * queued behind one, may take as long as it needs. Every failure is a CprError that names the remote.
 */
export class StorageCalls {
  private readonly pending = new Set<(error: Error) => void>();
  private controller = unlimitedController();
  private timer: NodeJS.Timeout | undefined;
  private silentMs = 0;
  private answered = false;
  private excuses = 0;
  private closed = false;

  constructor(
    private readonly remote: Remote,
    private readonly patience: Patience = ATTENDED,
  ) {}

  /** `signal` aborts when the call has been given up. */
  run<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    if (this.closed) return Promise.reject(this.failure("the connection is closed."));
    return new Promise((resolve, reject) => {
      this.pending.add(reject);
      this.timer ??= setInterval(() => this.tick(), TICK_MS);
      work(this.controller.signal)
        .finally(() => {
          if (!this.pending.delete(reject)) return;
          if (this.pending.size === 0) this.rest();
        })
        .then(
          (result) => {
            this.moved();
            resolve(result);
          },
          (error) => reject(error instanceof CprError ? error : this.failure(this.remote.explain(error))),
        );
    });
  }

  /** Call whenever bytes have been sent or received. */
  moved(): void {
    this.silentMs = 0;
    this.answered = true;
  }

  /** Time spent on `work`, such as a sign-in, is not the remote's silence. It needs a limit of its own. */
  aside<T>(work: Promise<T>): Promise<T> {
    this.excuses++;
    return work.finally(() => this.excuses--);
  }

  close(): void {
    this.closed = true;
    this.abort(this.failure("the connection is closed."));
  }

  failure(reason: string): CprError {
    return new CprError(`Remote ${this.remote.name}: ${reason}`);
  }

  private tick(): void {
    if (this.excuses > 0) return;
    this.silentMs += TICK_MS;
    const limitMs = this.answered ? this.patience.laterMs : this.patience.firstMs;
    if (this.silentMs >= limitMs) {
      this.abort(this.failure(`no answer for ${limitMs / 1000} s. ${this.remote.whenSilent}`));
    } else if (STALLS_MS.includes(this.silentMs)) this.remote.onStall?.();
  }

  private abort(error: Error): void {
    for (const reject of this.pending) reject(error);
    this.pending.clear();
    this.rest();
    this.controller.abort(error);
    this.controller = unlimitedController();
  }

  private rest(): void {
    clearInterval(this.timer);
    this.timer = undefined;
    this.silentMs = 0;
  }
}

/** Every call in flight listens to one signal, and Node would warn of a leak after ten. */
function unlimitedController(): AbortController {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  return controller;
}

/** `bytes` in pieces, without copying. One large write would show no progress until all of it had left. */
export function* piecesOf(bytes: Uint8Array, size: number): Generator<Buffer> {
  for (let start = 0; start < bytes.length; start += size) {
    yield Buffer.from(bytes.buffer, bytes.byteOffset + start, Math.min(size, bytes.length - start));
  }
}
