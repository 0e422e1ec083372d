import { derive, type Provider } from "../base/container.ts";
import { type ReadyBriefs, readyBriefs } from "../features/brief/ready/store.ts";
import { type Step, step } from "../workspace/state/steps.ts";

/** The worker's last step, since any other may change what a brief depends on. */
export const readyStep: Provider<Step> = step("leaving the brief ready", {
  when: derive((ready: ReadyBriefs) => () => ready.outdated().length > 0, [readyBriefs]),
  load: async () => (await import("./ready.ts")).briefPreparer,
  run: (preparer) => preparer.prepare(),
});
