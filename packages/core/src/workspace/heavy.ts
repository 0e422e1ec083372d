import { derive, type Lazy, lazy, type Provider } from "../base/container.ts";

/** Says that a short-lived process has to do this instead. Nothing may have been marked as done before it is thrown. */
export class TooHeavy extends Error {}

/** Set where a hook is answered by a process that lives on, which would keep the memory that heavy work takes. */
export const staysLight: Provider<boolean> = derive(() => false, []);

/** Like `lazy`, for what reads much of memory: building a table or a brief, or capturing. */
export function heavy<T>(load: () => Promise<Provider<T>>): Provider<Lazy<T>> {
  const refuse = (): Promise<T> => Promise.reject(new TooHeavy());
  return derive((get: Lazy<T>, isLight: boolean) => (isLight ? refuse : get), [lazy(load), staysLight]);
}
