import { derive, type Provider } from "../base/container.ts";
import { readKeyed } from "../base/files/keyed-file.ts";
import { type RecallSources, recallSources } from "../features/recall/sources.ts";
import { followsNotes } from "../features/transfer/ledger.ts";
import { type SessionCatalog, sessionCatalog } from "../workspace/memory/session-catalog.ts";
import { sessionPatrol } from "../workspace/memory/session-patrol.ts";
import { marks } from "../workspace/state/session-marks.ts";
import { type Step, step } from "../workspace/state/steps.ts";

const daily = derive(() => () => new Date().toISOString().slice(0, 10), []);

const lessonInputs = derive((catalog: SessionCatalog) => () => catalog.revision(), [sessionCatalog]);

const pastInputs = derive(
  (catalog: SessionCatalog, sources: RecallSources) => () =>
    `${catalog.revision()} ${sources.pastTables.map((path) => readKeyed(path, () => "readable"))}`,
  [sessionCatalog, recallSources],
);

const memoryInputs = derive(
  (catalog: SessionCatalog, sources: RecallSources) => () => `${catalog.revision()} ${sources.knownStamp()}`,
  [sessionCatalog, recallSources],
);

const STEPS = [
  step("importing the agents' own notes", {
    when: followsNotes,
    load: async () => (await import("../features/transfer/imports.ts")).imports,
    run: (imports) => imports.follow(),
  }),
  step("listing sessions", { load: async () => sessionPatrol, run: (patrol) => patrol.round() }),
  step("lessons", {
    inputs: lessonInputs,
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
  step("clean-up", { inputs: daily, load: async () => marks, run: (all) => all.sweep() }),
];

/**
 * What brings all that is derived from the files up to date, in order, so that no hook or search has to. The worker runs
 * it after each round of jobs and after a pull. A round that finds nothing changed has to stay cheap: give a step
 * `when` or `inputs`, or a check of its own that loads little.
 */
export const upkeep: Provider<Step[]> = derive((...steps: Step[]) => steps, STEPS);
