import { derive, type Provider } from "../base/container.ts";
import { type Step, type StepRunner, step, stepRunner } from "../workspace/state/steps.ts";

const renewalStep = step("updating the hooks", {
  // Each build of cpr runs a step once, whatever its inputs.
  inputs: derive(() => () => "", []),
  load: async () => (await import("../features/setup/renewal.ts")).renewal,
  run: (renewal) => renewal.afterUpgrade(),
});

/** Brings the agents' setup up to date if this build of cpr has not done so here. */
export const afterUpgrade: Provider<() => Promise<unknown>> = derive(
  (runner: StepRunner, renew: Step) => () => runner.run([renew]),
  [stepRunner, renewalStep],
);
