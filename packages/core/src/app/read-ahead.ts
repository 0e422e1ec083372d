import { derive, type Provider } from "../base/container.ts";
import { type Briefer, newBriefer } from "../features/brief/briefer.ts";
import type { Settings } from "../model/settings.ts";
import { settings } from "../workspace/context.ts";

export const readAhead: Provider<() => Promise<void>> = derive(
  (briefer: () => Briefer, { resume }: Settings) =>
    () =>
      briefer().readAhead(resume.sessions),
  [newBriefer, settings],
);
