import { lstatSync } from "node:fs";
import { resolve } from "node:path";
import { type Fields, fields, readText, text } from "@cpr-memory/core/kit";
import { foldersDownTo } from "../paths.ts";
import { isPlanFile } from "./tools.ts";

/** `opencode run` puts quotation marks round an argument that has a space. What was piped in follows on a new line. */
export function unquoted(prompt: string): string {
  const end = prompt.startsWith('"') ? prompt.slice(1).search(/(?<!\\)"/) + 1 : 0;
  const [inner, rest] = [prompt.slice(1, end), prompt.slice(end + 1)];
  return end > 0 && inner.includes(" ") && /^(?:\n|$)/.test(rest) ? inner.replaceAll('\\"', '"') + rest : prompt;
}

/** Whether a prompt is one word, or quoted as `opencode run` does it. */
export const mayBeFromRun = (prompt: string): boolean => !prompt.includes(" ") || unquoted(prompt) !== prompt;

/** The command that a part is the expansion of, as the user typed it. cpr's plugin notes it: the client does not. */
export const commandOf = (part: Fields): string => text(fields(part.metadata).cprCommand);

/** What a person typed in a text part of theirs. Nothing if the client or a plugin wrote it. */
export function typedText(part: Fields): string {
  if (part.synthetic || part.ignored) return "";
  const command = commandOf(part);
  if (!command) return unquoted(text(part.text)).trim();
  return /^\/cpr:\S+$/.test(command) ? "" : command;
}

/** The plan that the client says was approved. It is kept only in a file, which may be gone. */
export function approvedPlan(notice: string, directory: string): string | undefined {
  const named = /^The plan at (.+) has been approved, you can now edit files/.exec(notice)?.[1];
  if (!named) return undefined;
  // It is named from the top of the worktree, or of the disk where there is none.
  const path = foldersDownTo(directory)
    .map((folder) => resolve(folder, named))
    .findLast((path) => isPlanFile(path) && lstatSync(path, { throwIfNoEntry: false })?.isFile());
  return path && readText(path);
}
