import { isExpected } from "../../base/errors.ts";
import { writeAtomic } from "../../base/files/write.ts";
import { oneLine, shorten } from "../../base/wording.ts";
import { parseSessionLog, splitDated } from "../../model/session-log/log-parse.ts";
import { type FileRef, isDerived, vaultFolder } from "../../model/spaces.ts";
import type { MemoryFiles } from "./files.ts";
import { SessionLedger } from "./session-ledger.ts";

const FOLDER = vaultFolder("shared", "sessions");
const INDEX: FileRef = { space: "shared", path: `${FOLDER}/INDEX.md` };

/** A path as a Markdown link's target. */
function linkTarget(path: string): string {
  return path.replace(/[\s()<>%#?]/g, (character) =>
    "()".includes(character) ? `%${character.charCodeAt(0).toString(16)}` : encodeURIComponent(character),
  );
}

function rowOf(files: MemoryFiles, file: FileRef): string {
  const name = file.path.slice(FOLDER.length + 1);
  const link = (text: string): string => `[${text.replace(/[[\]\\]/g, "\\$&")}](${linkTarget(name)})`;
  try {
    const { started = splitDated(name).time, topic, author, outcome } = parseSessionLog(files.read(file) ?? "");
    const parts = [started?.slice(0, 16).replace("T", " "), link(topic || name), author && `(${author})`];
    return `- ${parts.filter(Boolean).join(" ")}${outcome ? `: ${shorten(oneLine(outcome), 160)}` : ""}`;
  } catch (error) {
    if (!isExpected(error)) throw error;
    return `- ${link(name)} (cannot be read)`;
  }
}

/** Lists the shared logs in INDEX.md, newest first. The file is derived, so writing it is no change to sync. */
export async function writeSessionIndex(files: MemoryFiles): Promise<void> {
  const all = files.list("shared", FOLDER);
  if (all.length === 0 || files.outbox("shared")) return;
  await files.locked("shared", () => {
    const logs = files.list("shared", FOLDER).filter((file) => /\.md$/i.test(file.path) && !isDerived(file));
    const rows = logs.map((file) => rowOf(files, file)).sort();
    const text = `# Sessions\n\ncpr rebuilds this list from the logs beside it.\n\n${rows.reverse().join("\n")}\n`;
    if (files.read(INDEX) === text) return;
    new SessionLedger(files).writing([INDEX], () => writeAtomic(files.absolute(INDEX), text, { flush: false }));
  });
}
