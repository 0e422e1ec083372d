import { inParallel } from "@cpr-memory/core/kit";
import { type Layout, partOf } from "./layout.ts";
import { MOVE, UNMOVED } from "./scripts.ts";

/** Redis serves nobody else during a script, and an object of sync's is up to 1 MB. */
const BATCH = 16;

export type RunScript = (script: string, keys: string[], ...args: string[]) => Promise<unknown>;

/**
 * Moves the objects of layout 1 into their parts. Each moves in one step and can be read before and after, so this
 * may stop anywhere, and any number of machines may run it at once.
 */
export async function migrate(layout: Layout, run: RunScript): Promise<void> {
  const names = (await run(UNMOVED, layout.root)) as string[];
  const move = (some: string[]): Promise<void> =>
    inParallel(batchesOf(some), async ({ part, batch }) => void (await run(MOVE, layout.keysOf(part), ...batch)));
  // The notices that these leave stop a cpr of layout 1 before it can miss anything.
  await move(names.filter((name) => name.endsWith("/format")));
  await move(names.filter((name) => !name.endsWith("/format")));
}

function batchesOf(names: string[]): { part: number; batch: string[] }[] {
  const batches: { part: number; batch: string[] }[] = [];
  const filling = new Map<number, string[]>();
  for (const name of names) {
    const part = partOf(name);
    let batch = filling.get(part);
    if (!batch || batch.length === BATCH) {
      batch = [];
      filling.set(part, batch);
      batches.push({ part, batch });
    }
    batch.push(name);
  }
  return batches;
}
