import { UsageError } from "../../base/errors.ts";
import { withoutBom } from "../../base/files/read.ts";
import { oneLine, printable } from "../../base/wording.ts";
import { escapeMarks } from "../../model/documents/stamp.ts";
import { findPrivateText } from "../../model/secrets/private-text.ts";
import { type Redacted, redact } from "../../model/secrets/redact.ts";

const MAX_ENTRY_LENGTH = 256 * 1024;

async function clean(typed: string): Promise<Redacted> {
  if (typed.length > MAX_ENTRY_LENGTH) {
    throw new UsageError("The text is longer than the limit of 256 KB for one entry. Put it in a topic file instead.");
  }
  const hidden = findPrivateText(typed).at(-1);
  if (hidden?.end === typed.length && !/<\/private>$/i.test(typed)) {
    throw new UsageError(
      "A <private> is never closed. Add </private>, or put the tag in backticks to keep it as text.",
    );
  }
  return escapeMarks(await redact(printable(withoutBom(typed).replace(/\r\n?/g, "\n")))).trim() as Redacted;
}

/** Typed text as it may be stored: no secrets, no `<private>` parts, no terminal escapes, and not empty. */
export async function cleanText(typed: string): Promise<Redacted> {
  const text = await clean(typed);
  if (text) return text;
  throw new UsageError(`There is nothing to record: the text is ${typed.trim() ? "all <private>" : "empty"}.`);
}

/** The same on one line. Joining lines can put a value beside its name, so that is looked at again. */
export async function cleanLine(typed: string): Promise<Redacted> {
  const text = await cleanText(typed);
  return text.includes("\n") ? redact(oneLine(text)) : (oneLine(text) as Redacted);
}

/** The same for each value. Those that come out empty are left out. */
export async function cleanFields<Fields extends object>(typed: Fields): Promise<Fields> {
  const fields: Record<string, string> = {};
  for (const [name, value] of Object.entries(typed)) {
    const text = typeof value === "string" ? await clean(value) : "";
    if (text) fields[name] = text;
  }
  return fields as Fields;
}
