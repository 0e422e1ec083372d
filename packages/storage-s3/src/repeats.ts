/**
 * The requests in flight, which can be sent again when nothing moves. Each is safe to repeat. The earlier try is left
 * running, since the server may only be slow, and the first to end counts.
 */
export class Repeats {
  private readonly inFlight = new Set<() => void>();

  /** `attempt`'s signal aborts with `signal`, and once another try has ended. */
  async run<T>(signal: AbortSignal, attempt: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const tries = new Set<AbortController>();
    let send = (): void => {};
    const stop = (): void => {
      this.inFlight.delete(send);
      signal.removeEventListener("abort", stop);
      for (const each of tries) each.abort();
    };
    signal.addEventListener("abort", stop);
    return new Promise<T>((resolve, reject) => {
      send = () => {
        const controller = new AbortController();
        tries.add(controller);
        attempt(controller.signal)
          .finally(() => tries.delete(controller))
          .then(resolve, reject);
      };
      this.inFlight.add(send);
      send();
    }).finally(stop);
  }

  sendAgain(): void {
    for (const send of this.inFlight) send();
  }
}
