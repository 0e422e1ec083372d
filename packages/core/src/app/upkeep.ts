import { rmSync } from "node:fs";
import { join } from "node:path";
import { derive, type Provider } from "../base/container.ts";
import { utcDay } from "../base/time.ts";
import { thoroughLookDue } from "../features/capture/transcript-ledger.ts";
import { followsNotes, notesStamp } from "../features/transfer/ledger.ts";
import { stateDir } from "../workspace/context.ts";
import { type MemoryStamp, memoryStamp } from "../workspace/memory/memory-stamp.ts";
import { type SessionPatrol, sessionPatrol } from "../workspace/memory/session-patrol.ts";
import { marks, type SessionMarks } from "../workspace/state/session-marks.ts";
import { type Step, step } from "../workspace/state/steps.ts";

/** Caches that nothing updates any more, and that would keep text after it has left the files. */
const RETIRED = ["sessions-all.json", "warnings-past.tsv", "warnings-past.tsv.json"];

const cleanUp = derive(
  (folder: string, patrol: SessionPatrol, notes: SessionMarks) => async (): Promise<void> => {
    for (const name of RETIRED) rmSync(join(folder, "cache", name), { force: true });
    notes.sweep();
    await patrol.whole();
  },
  [stateDir, sessionPatrol, marks],
);

const LOOKS = [
  step("looking over old transcripts", {
    when: thoroughLookDue,
    load: async () => (await import("./capture-jobs.ts")).captureJobs,
    run: (jobs) => jobs.lookOver(),
  }),
  step("clean-up", {
    inputs: derive(() => () => utcDay(), []),
    load: async () => cleanUp,
    run: (clean) => clean(),
  }),
  step("listing sessions", { load: async () => sessionPatrol, run: (patrol) => patrol.round() }),
];

/** What every round does to find changes that no hook reported. With none to find, it has to stay cheap. */
export const looks: Provider<Step[]> = derive((...steps: Step[]) => steps, LOOKS);

const UPDATES = [
  step("importing the agents' own notes", {
    when: followsNotes,
    inputs: notesStamp,
    load: async () => (await import("../features/transfer/imports.ts")).imports,
    run: (imports) => imports.follow(),
  }),
  step("refreshing", {
    inputs: derive((stamp: MemoryStamp) => () => stamp.read(), [memoryStamp]),
    load: async () => (await import("./refresh.ts")).refresh,
    run: (refresh) => refresh(),
  }),
];

/** What follows a change. A routine round leaves these out while their inputs are the same. */
export const updates: Provider<Step[]> = derive((...steps: Step[]) => steps, UPDATES);
