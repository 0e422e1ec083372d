import { hostname } from "node:os";

/** Names that only a tool gives: an editor's backup, a merge tool's sides, a sync client's conflict copy. */
const BY_TOOL = [
  /^#.+#$|^~\$|~(?:\d+~?|HEAD|\w+@.*)?$|___jb_\w+___$|\.(?:md|log|txt)~./,
  /\.(?:orig|rej|bak|bck|bkp|backup|old|save|sav|autosave|tmp|temp|sw[a-p]|crswap|kate-swp)(?:[._-]?\d[\d._-]*)?$/i,
  /\.(?:md|log|txt)\.(?:mine|r?\d+|new|base|ours|theirs|local|remote|working|merge-\w+\.r\d+|part|partial|!sync|conflict\w*|sb-[\w-]+)$/i,
  /\.(?:orig|bak|backup|old|conflict\d*|conflicted)\.\w+$/i,
  /[._](?:BACKUP|BASE|LOCAL|REMOTE)[._]\d+(?:\.\w+)?$/,
  /\.sync-conflict-\d|_conflict-\d{8}|\d_(?:\w+)?Conflict(?:\.\w+)?$|conflicted copy/i,
  /[([][^()[\]]*(?:conflict|konflikt|conflit)[^()[\]]*[)\]]|# (?:Edit conflict|Name clash) /i,
];

/** What file managers and sync clients add to a name that is taken. People name files so too, hence the original must be there. */
const COPY =
  /^Copy (?:\(\d+\) )?of |(?: ?\((?:\d+|(?:another |\d+\w\w )?copy(?: \d+)?)\)| \d{1,2}|(?: -)? (?:copy|kopie|copie|copia)(?: \d+| \(\d+\))?)(?=(?:\.\w+)?$)/i;
/** OneDrive adds the computer's name. */
const COMPUTER = /^(?:(?:DESKTOP|LAPTOP|WIN|PC)-[A-Z\d]+|.*(?:MacBook|iMac|Mac[ -](?:mini|Studio|Pro)).*|\w+-PC)$/;

function isComputerCopy(name: string, siblings: ReadonlySet<string>): boolean {
  const [, stem = "", extension = ""] = /^(.+?)(?:-\d{1,2})?(\.\w+)$/.exec(name) ?? [];
  for (let index = stem.indexOf("-"); index >= 0; index = stem.indexOf("-", index + 1)) {
    if (!siblings.has(stem.slice(0, index) + extension)) continue;
    const added = stem.slice(index + 1);
    if (COMPUTER.test(added) || added === hostname().split(".")[0]) return true;
  }
  return false;
}

/** Whether a file or folder is a copy that some tool left, given the names in its folder. Such a copy is not memory. */
export function isLeftover(name: string, siblings: ReadonlySet<string>): boolean {
  // Most names are cpr's own, and a folder may hold thousands.
  if (/^\d[a-z\d_-]*(?:\.md)?$/.test(name) && !name.includes("_conflict")) return false;
  if (BY_TOOL.some((pattern) => pattern.test(name))) return true;
  const original = name.replace(COPY, "");
  return (original !== name && siblings.has(original)) || isComputerCopy(name, siblings);
}

export const LEFTOVER_ADVICE =
  "It looks like a copy left by an editor, a merge tool or a sync client, so it is not read as memory. Take what you need from it and delete it, or rename it.";
