import { derive, type Provider } from "../base/container.ts";
import { type ReadyBriefs, readyBriefs } from "../features/brief/ready/store.ts";
import type { Settings } from "../model/settings.ts";
import { settings } from "../workspace/context.ts";
import { type Step, step } from "../workspace/state/steps.ts";

/** The worker's last step, since any other may change what a brief depends on. */
export const readyStep: Provider<Step> = step("leaving the brief ready", {
  when: derive(
    // What an outside plugin made is never kept.
    (ready: ReadyBriefs, { plugins }: Settings) =>
      () =>
        plugins.length === 0 && ready.outdated().length > 0,
    [readyBriefs, settings],
  ),
  load: async () => (await import("./ready.ts")).briefPreparer,
  run: (preparer) => preparer.prepare(),
});
