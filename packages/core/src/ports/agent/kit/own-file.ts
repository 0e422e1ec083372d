import type { FileChange } from "../../../base/files/changes.ts";
import { readText } from "../../../base/files/read.ts";

/** A comment in YAML and in TOML. */
export const OWN_MARK = "# Written by `cpr init`. Delete this line to keep your own edits.";

/** A file that cpr writes whole, such as a command's. */
export interface OwnFile {
  /** What the user calls it. */
  name: string;
  path: string;
  /** It holds `OWN_MARK`. */
  text: string;
  present: string | undefined;
  /** Whether the user has a file of their own there. */
  foreign: boolean;
}

export function ownFile(name: string, path: string, text: string): OwnFile {
  const present = readText(path);
  return { name, path, text, present, foreign: present?.includes(OWN_MARK) === false };
}

/** Writes or removes those that are not the user's. Folders left empty go too, up to `within`. */
export function ownFileChanges(files: OwnFile[], wanted: boolean, within: string): FileChange[] {
  return files
    .filter(({ foreign }) => !foreign)
    .map(({ name, path, present, text }) => ({
      path,
      before: present,
      after: wanted ? text : undefined,
      about: name,
      within,
    }));
}
