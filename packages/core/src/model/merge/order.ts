/**
 * Every key of `left` and `right`, once. A side that reordered the list leads. What the other side added follows the
 * key that it followed there, in one unbroken run.
 */
export function mergeOrder(base: string[], left: string[], right: string[]): string[] {
  const inRight = new Set(right);
  const common = new Set(left.filter((key) => inRight.has(key)));
  const old = new Set(base.filter((key) => common.has(key)));
  const before = [...old];
  const reordered = (side: string[]): boolean =>
    side.filter((key) => old.has(key)).some((key, index) => key !== before[index]);
  const [leader, follower] = reordered(right) && !reordered(left) ? [right, left] : [left, right];

  let run: string[] = [];
  const first = run;
  const runs = new Map<string, string[]>();
  for (const key of follower) {
    if (common.has(key)) {
      run = [];
      runs.set(key, run);
    } else run.push(key);
  }
  const merged: string[][] = [];
  let waiting = first;
  for (const key of leader) {
    if (common.has(key)) {
      merged.push(waiting);
      waiting = runs.get(key) ?? [];
    }
    merged.push([key]);
  }
  return [...merged, waiting].flat();
}
