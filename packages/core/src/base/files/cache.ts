import { VERSION } from "../version.ts";
import { readCache } from "./read.ts";
import { writeCache } from "./write.ts";

export interface Cache<T> {
  /** Undefined unless this version of cpr saved it for the same inputs. */
  value: T | undefined;
  save(value: T): T;
}

/** A value that is kept between runs while its `inputs` stay the same. With none that can be trusted, nothing is kept. */
export function cached<T>(path: string, inputs: unknown[] | undefined): Cache<T> {
  const key = JSON.stringify([VERSION, inputs]);
  const saved = inputs && readCache<{ key: string; value: T }>(path);
  return {
    value: saved?.key === key ? saved.value : undefined,
    save(value: T): T {
      if (inputs) writeCache(path, { key, value });
      return value;
    },
  };
}
