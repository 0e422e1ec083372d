import { isExpected } from "../../base/errors.ts";
import { type FileRef, NOTES, vaultFolder } from "../../model/spaces.ts";
import { parseEvent } from "./event.ts";
import type { MemoryFiles } from "./files.ts";
import { Standing } from "./standing.ts";

export interface Withdrawal {
  file: FileRef;
  /** The file as others may have it. */
  text: string;
  /** The lines that were taken out or shortened, as they were. */
  lines: string[];
}

const EVENTS = vaultFolder("shared", "events");
const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/**
 * The shared files that quote what has been deleted or reworded, each without those quotations. Someone who is `new` to
 * this memory is not told the names of its removed files either.
 */
export function planWithdrawals(files: MemoryFiles, reader: "new" | "known"): Withdrawal[] {
  const standing = new Standing(files, "shared");
  const stands = (line: string): boolean => {
    const event = parseEvent(line.trimEnd());
    return !event || (event.action === "rm" ? reader === "known" : standing.holds(event));
  };
  const recaps = files
    .list("shared", vaultFolder("shared", "archive"))
    .filter(({ path }) => /\/recaps[^/]*$/.test(path));
  return [NOTES, ...recaps, ...files.list("shared", EVENTS)].flatMap((file) => {
    let before: string;
    try {
      before = files.read(file) ?? "";
    } catch (error) {
      // It cannot be sent either.
      if (isExpected(error)) return [];
      throw error;
    }
    const text = file.path.startsWith(EVENTS) ? linesOf(before).filter(stands).join("") : standing.current(before);
    if (text === before) return [];
    const kept = new Set(linesOf(text));
    return { file, text, lines: linesOf(before).flatMap((line) => (kept.has(line) ? [] : line.trimEnd())) };
  });
}

/** Moves those quotations to the private space, before the shared one goes to a team. False if there were none. */
export function withdrawDeleted(files: MemoryFiles, reader: "new" | "known"): Promise<boolean> {
  return files.locked("shared", async () => {
    const withdrawals = planWithdrawals(files, reader);
    for (const { file, text, lines } of withdrawals) {
      const path = file.path.startsWith(EVENTS) ? file.path.replace("vault/", "") : "archive/recaps.md";
      await files.update({ space: "private", path }, (kept = "") => {
        const fresh = lines.filter((line) => !kept.includes(line)).map((line) => `${line}\n`);
        return kept + (/[^\n]$/.test(kept) ? "\n" : "") + fresh.join("");
      });
      files.write(file, text);
    }
    return withdrawals.length > 0;
  });
}
