import { derive, type Provider } from "../base/container.ts";
import { readKeyed } from "../base/files/keyed-file.ts";
import { type RecallSources, recallSources } from "../features/recall/sources.ts";
import { type SessionCatalog, sessionCatalog } from "../workspace/memory/session-catalog.ts";
import { type Step, type StepRunner, step, stepRunner } from "../workspace/state/steps.ts";

const sessionInputs = derive((catalog: SessionCatalog) => () => catalog.revision(), [sessionCatalog]);

const pastInputs = derive(
  (sessions: () => string, { pastTables }: RecallSources) =>
    () =>
      `${sessions()} ${pastTables.map((path) => readKeyed(path, () => "readable"))}`,
  [sessionInputs, recallSources],
);

const memoryInputs = derive(
  (sessions: () => string, sources: RecallSources) => () => `${sessions()} ${sources.knownStamp()}`,
  [sessionInputs, recallSources],
);

const STEPS = [
  step("lessons", {
    inputs: sessionInputs,
    load: async () => (await import("../features/capture/capture.ts")).capture,
    run: (capture) => capture.earlierLessons({ thorough: false }),
  }),
  step("ranking lessons", {
    inputs: memoryInputs,
    load: async () => (await import("../workspace/memory/lessons.ts")).lessons,
    run: (lessons) => lessons.refresh(),
  }),
  step("warnings", {
    inputs: memoryInputs,
    load: async () => (await import("../features/recall/builder.ts")).recallBuilder,
    run: (builder) => builder.buildLive(),
  }),
  step("past warnings", {
    inputs: pastInputs,
    load: async () => (await import("../features/recall/past-builder.ts")).pastBuilder,
    run: (builder) => builder.build(),
  }),
  step("recall", {
    inputs: memoryInputs,
    load: async () => (await import("../features/recall/known-builder.ts")).knownBuilder,
    run: (builder) => builder.buildAll(),
  }),
  step("reading ahead", {
    inputs: memoryInputs,
    load: async () => (await import("./read-ahead.ts")).readAhead,
    run: (read) => read(),
  }),
  step("indexing", {
    load: async () => (await import("../features/search/memory-search.ts")).memorySearch,
    run: (search) => search.refresh(),
  }),
];

/** Brings all that is derived from the files up to date, so that no hook or search has to. False if a step failed. */
export const refresh: Provider<() => Promise<boolean>> = derive(
  (runner: StepRunner, ...steps: Step[]) =>
    () =>
      runner.run(steps),
  [stepRunner, ...STEPS],
);
