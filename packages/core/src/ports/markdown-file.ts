import { readText } from "../base/files/read.ts";
import { checkLimits } from "../model/documents/limits.ts";

/** Like `readText`, for Markdown that is about to be parsed. */
export function readMarkdown(path: string, name: string = path): string | undefined {
  const text = readText(path, name);
  if (text !== undefined) checkLimits(text, name);
  return text;
}
