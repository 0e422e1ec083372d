/** Remembers a pure function's results, and starts afresh when it holds `limit` of them. */
export function memo<T>(limit: number): (key: string, compute: (key: string) => T) => T {
  const known = new Map<string, T>();
  return (key, compute) => {
    let value = known.get(key);
    if (value === undefined) {
      if (known.size >= limit) known.clear();
      value = compute(key);
      known.set(key, value);
    }
    return value;
  };
}
