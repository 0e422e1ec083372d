import { CprError } from "../../../base/errors.ts";

/** A remote keeps format 1 until its key is rotated. Programs that know no other then stop, instead of using the old key. */
const [FIRST, ROTATED] = [1, 2];

/** Format 2 names no key: two rotations at once would overwrite each other's. */
export interface Format {
  rotated: boolean;
  key: string | null;
}

export function encodeFormat({ rotated, key }: Format): Buffer {
  return Buffer.from(`${JSON.stringify(rotated ? { format: ROTATED } : { format: FIRST, key })}\n`);
}

/** Undefined if it is absent or damaged. It throws if the format is newer than this program's. */
export function decodeFormat(bytes: Uint8Array | undefined, remote: string): Format | undefined {
  let stored: { format?: unknown; key?: unknown } | null;
  try {
    stored = JSON.parse(Buffer.from(bytes ?? []).toString());
  } catch {
    return undefined;
  }
  if (typeof stored?.format !== "number") return undefined;
  if (stored.format > ROTATED) {
    throw new CprError(
      `Remote ${remote}: it has sync format ${stored.format}, and this cpr knows format ${ROTATED}. Update cpr. Nothing was changed.`,
    );
  }
  return { rotated: stored.format === ROTATED, key: typeof stored.key === "string" ? stored.key : null };
}
