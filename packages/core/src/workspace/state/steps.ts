import { join } from "node:path";
import { derive, type Lazy, lazy, type Provider, provide } from "../../base/container.ts";
import { type Cache, cached } from "../../base/files/cache.ts";
import { fingerprint } from "../../base/files/read.ts";
import { stateDir } from "../context.ts";
import { type FailureLog, failures } from "./failure-log.ts";

/** One piece of background work. */
export interface Step {
  /** What the failure log calls it. */
  name: string;
  /** Resolves to false if it has left work for the next round. */
  run(): Promise<unknown>;
  /** A text that changes when there may be work. Without it, the step runs each time and does its own check. */
  inputs?(): string;
}

interface Recipe<T> {
  /** Called only if the step runs, so that a round with nothing to do loads none of its code. */
  load(): Promise<Provider<T>>;
  run(service: T): unknown;
  /** False if there is nothing to do. */
  when?: Provider<() => boolean>;
  inputs?: Provider<() => string>;
}

export function step<T>(name: string, { load, run, when, inputs }: Recipe<T>): Provider<Step> {
  const always = derive(() => () => true, []);
  const make = (service: Lazy<T>, isNeeded: () => boolean, given: Step["inputs"]): Step => ({
    name,
    run: async () => !isNeeded() || run(await service()),
    inputs: given,
  });
  return derive(make, [lazy(load), when ?? always, inputs ?? derive(() => undefined, [])]);
}

/** Runs steps, but for those whose inputs are as when they last succeeded. One that fails is logged, and the rest still run. */
export class StepRunner {
  private readonly cache: Cache<Record<string, string>>;
  private readonly done: Record<string, string>;

  constructor(
    stateDir: string,
    private readonly failures: FailureLog,
  ) {
    // Another build may make something else of the same files, whatever its version number.
    this.cache = cached(join(stateDir, "cache", "steps.json"), [fingerprint(import.meta.filename)]);
    this.done = { ...this.cache.value };
  }

  /** With `regardless`, also those whose inputs are unchanged. Resolves to whether all of them finished. */
  async run(steps: Step[], regardless = false): Promise<boolean> {
    let finished = true;
    for (const { name, run, inputs } of steps) {
      const hasFinished = await this.attempt(name, async () => {
        // Read first, so that a change made meanwhile is work for the next round.
        const now = inputs?.();
        if (now !== undefined && this.done[name] === now && !regardless) return true;
        // A run that fails or is killed leaves the step to be done.
        if (name in this.done) this.note(name, undefined);
        const result = await run();
        if (now !== undefined && result !== false) this.note(name, now);
        return result;
      });
      finished &&= hasFinished;
    }
    return finished;
  }

  /** Resolves to false if `work` does, or fails. */
  async attempt(name: string, work: () => unknown): Promise<boolean> {
    try {
      return (await work()) !== false;
    } catch (error) {
      this.failures.add(name, error);
      return false;
    }
  }

  private note(name: string, inputs: string | undefined): void {
    if (inputs === undefined) delete this.done[name];
    else this.done[name] = inputs;
    this.cache.save(this.done);
  }
}

export const stepRunner: Provider<StepRunner> = provide(StepRunner, [stateDir, failures]);
