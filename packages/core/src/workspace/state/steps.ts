import { join } from "node:path";
import { derive, type Lazy, lazy, type Provider, provide } from "../../base/container.ts";
import { cached } from "../../base/files/cache.ts";
import { fingerprint } from "../../base/files/read.ts";
import { stateDir } from "../context.ts";
import { type FailureLog, failures } from "./failure-log.ts";

/** One piece of background work. */
export interface Step {
  /** What the failure log calls it. */
  name: string;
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
    run: async () => isNeeded() && run(await service()),
    inputs: given,
  });
  return derive(make, [lazy(load), when ?? always, inputs ?? derive(() => undefined, [])]);
}

/** Runs steps, but for those whose inputs are as when they last succeeded. One that fails is logged, and the rest still run. */
export class StepRunner {
  constructor(
    private readonly stateDir: string,
    private readonly failures: FailureLog,
  ) {}

  async run(steps: Step[]): Promise<void> {
    // Another build may make something else of the same files, whatever its version number.
    const build = fingerprint(import.meta.filename);
    const cache = cached<Record<string, string>>(join(this.stateDir, "cache", "steps.json"), [build]);
    const done = { ...cache.value };
    for (const { name, run, inputs } of steps) {
      await this.attempt(name, async () => {
        // Read first, so that a change made meanwhile is work for the next round.
        const now = inputs?.();
        if (now !== undefined && done[name] === now) return;
        await run();
        if (now !== undefined) cache.save(Object.assign(done, { [name]: now }));
      });
    }
  }

  async attempt(name: string, work: () => unknown): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.failures.add(name, error);
    }
  }
}

export const stepRunner: Provider<StepRunner> = provide(StepRunner, [stateDir, failures]);
