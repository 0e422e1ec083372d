export const DISAGREE: unique symbol = Symbol("disagree");

/** The value after both sides' changes, unless each changed it in its own way. */
export function pick<T>(base: T, left: T, right: T): T | typeof DISAGREE {
  if (left === right || right === base) return left;
  return left === base ? right : DISAGREE;
}

/** For layout, where either side's choice will do. */
export function pickEither<T>(base: T, left: T, right: T): T {
  return left === base ? right : left;
}
