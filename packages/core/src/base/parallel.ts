export type OnProgress = (done: number, total: number) => void;

const REQUESTS_AT_ONCE = 32;

/** Stops starting work at the first failure, and throws it once nothing is still running. */
export async function inParallel<T>(items: Iterable<T>, work: (item: T) => Promise<void>): Promise<void> {
  const queue = [...items].reverse();
  const failures: unknown[] = [];
  const worker = async (): Promise<void> => {
    while (queue.length > 0 && failures.length === 0)
      await work(queue.pop() as T).catch((error) => failures.push(error));
  };
  await Promise.all(Array.from({ length: Math.min(queue.length, REQUESTS_AT_ONCE) }, worker));
  if (failures.length > 0) throw failures[0];
}

/** Runs pieces of work one after another. One that fails does not stop the next. */
export class Turns {
  private last: Promise<unknown> = Promise.resolve();

  take<T>(work: () => Promise<T>): Promise<T> {
    const result = this.last.then(work);
    this.last = result.catch(() => {});
    return result;
  }
}

let lastBreath = 0;

/** For long loops: a lock is renewed by a timer, and would go stale if the event loop never turned. */
export async function breathe(): Promise<void> {
  if (performance.now() - lastBreath < 200) return;
  await new Promise((resume) => setImmediate(resume));
  lastBreath = performance.now();
}
