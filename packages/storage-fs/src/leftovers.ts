import { isKey } from "@cpr-memory/core/kit";

const SYSTEM_FILE = /^(desktop\.ini|thumbs\.db)$/i;
const CONFLICT_COPY = /\.sync-conflict-\d{8}-\d{6}(-[A-Z0-9]{7})?| \([^()]*conflicted copy[^()]*\)/;
const TEMPORARY = /^\.(.+)\.cpr-[a-z0-9]+\.tmp$/;

/**
 * False for what file managers, sync clients and interrupted writes leave behind. OneDrive's conflict copies
 * (`name-LAPTOP`) look like any other key: they are listed, and sync ignores names that it did not make.
 */
export function isStored(name: string): boolean {
  return isKey(name) && !SYSTEM_FILE.test(name) && !CONFLICT_COPY.test(name);
}

export function temporaryName(name: string): string {
  return `.${name}.cpr-${process.pid.toString(36)}${Math.random().toString(36).slice(2)}.tmp`;
}

export interface Copy {
  name: string;
  original: string;
  /** It may belong to a write that is still going on. */
  temporary: boolean;
}

/** The files among `names` that hold another file's bytes. */
export function copiesAmong(names: string[]): Copy[] {
  return names.flatMap((name) => {
    const written = TEMPORARY.exec(name)?.[1];
    const original = written ?? name.replace(CONFLICT_COPY, "");
    return original === name ? [] : [{ name, original, temporary: written !== undefined }];
  });
}
