import { belongsTo, type FileRef, isDerived } from "../../../model/spaces.ts";

// Windows reads `a\b` and `c:` as paths, drops a final dot or space, and takes `PRIVAT~1` for `private`. macOS ignores
// some invisible characters in a name.
const UNSAFE = /[\\:\p{Cc}\p{Cs}\u200e\u200f\u202a-\u202e\u206a-\u206f\ufeff]|[. ]$|^[^.]{1,6}~\d+(?:\.[^.]{0,3})?$/u;
const DEVICE = /^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/i;

/** Whether a path stays inside its space on every platform. No other is sent, or written when it comes from a remote. */
export function isSyncable({ space, path }: FileRef): boolean {
  const isSafe = (name: string): boolean =>
    !UNSAFE.test(name) && Buffer.byteLength(name) <= 255 && !(process.platform === "win32" && DEVICE.test(name));
  const visible = path.replace(/\p{Cf}/gu, "");
  return (
    path.length <= 1024 && belongsTo(space, visible) && !isDerived({ space, path }) && path.split("/").every(isSafe)
  );
}
