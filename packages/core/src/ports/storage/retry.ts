import { setTimeout as sleep } from "node:timers/promises";

/** Under four seconds in all, and long enough for a store that allows one write a second to a key. */
const DELAYS_MS = [0, 100, 400, 1100, 2000];

/** Runs `work` again while it fails in a way that may pass. Unlike the SDKs' own back-off, `signal` ends the wait. */
export async function withRetries<T>(
  signal: AbortSignal,
  mayPass: (error: unknown) => boolean,
  work: () => Promise<T>,
): Promise<T> {
  for (const delay of DELAYS_MS) {
    try {
      signal.throwIfAborted();
      return await work();
    } catch (error) {
      if (!mayPass(error)) throw error;
    }
    await sleep(delay * (1 + Math.random() / 10), undefined, { signal });
  }
  return work();
}
