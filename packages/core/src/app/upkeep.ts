import { derive, type Provider } from "../base/container.ts";
import { followsNotes } from "../features/transfer/ledger.ts";
import { sessionCatalog } from "../workspace/memory/session-catalog.ts";
import { marks } from "../workspace/state/session-marks.ts";
import { type Step, step } from "../workspace/state/steps.ts";

const daily = derive(() => () => new Date().toISOString().slice(0, 10), []);

const STEPS = [
  step("importing the agents' own notes", {
    when: followsNotes,
    load: async () => (await import("../features/transfer/imports.ts")).imports,
    run: (imports) => imports.follow(),
  }),
  step("listing sessions", { load: async () => sessionCatalog, run: (catalog) => catalog.warm() }),
  step("lessons", {
    load: async () => (await import("../features/capture/capture.ts")).capture,
    run: (capture) => capture.earlierLessons(),
  }),
  step("ranking lessons", {
    load: async () => (await import("../workspace/memory/lessons.ts")).lessons,
    run: (lessons) => lessons.refresh(),
  }),
  step("warnings", {
    load: async () => (await import("../features/recall/builder.ts")).recallBuilder,
    run: (builder) => builder.buildLive().then(() => builder.buildPast()),
  }),
  step("recall", {
    load: async () => (await import("../features/recall/known-builder.ts")).knownBuilder,
    run: (builder) => builder.buildAll(),
  }),
  step("reading ahead", {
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
