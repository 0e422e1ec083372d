// The server lives as long as its session, beside the agent, so it gives up some speed to stay small.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

/** Calls that come together share one collection, and none of them waits for it. */
const IDLE_MS = 50;

let collect: (() => void) | undefined;
let timer: NodeJS.Timeout | undefined;

/**
 * Left to itself, V8 lets the garbage of thousands of events pile up to 60 MB. Call it as late as will do: the chunks
 * that the build compiled ahead are refused once a flag has changed.
 */
export function keepHeapSmall(): void {
  setFlagsFromString("--semi-space-growth-factor=1 --optimize-for-size");
}

/** A search of a large store leaves megabytes of buffers outside the heap, which V8 is in no hurry to free. */
export function collectWhenIdle(): void {
  clearTimeout(timer);
  timer = setTimeout(() => {
    setFlagsFromString("--expose-gc");
    collect ??= runInNewContext("gc") as () => void;
    collect();
  }, IDLE_MS).unref();
}
