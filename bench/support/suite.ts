import type { Sandbox } from "../../test/support/sandbox.ts";

export interface Figure {
  name: string;
  value: number;
  /** Such as "× node", "%", "ms" or "requests". */
  unit: string;
  /** A figure with neither bound is printed for comparison. */
  atMost?: number;
  atLeast?: number;
}

export interface Context {
  /** Removed when the suite ends. */
  box: Sandbox;
  /** 1 at the usual size, 10 at ten times it. */
  scale: number;
  /** Whose sessions and hooks are measured: the name of a file in `agents/`. */
  agent: string;
  /** The remotes to measure sync on, if not all. */
  backends: string[] | undefined;
  /** The folder with `corpus/`, `locomo/` and `transcripts/`, if there is one. */
  data: string | undefined;
  report(figure: Figure): void;
  /** Says why something was not measured. */
  skip(reason: string): void;
}

/** The default export of each file in `suites/`. */
export interface Suite {
  /** False if `scale` makes no difference, as with a score on a fixed data set. */
  scales: boolean;
  run(context: Context): Promise<void>;
}
