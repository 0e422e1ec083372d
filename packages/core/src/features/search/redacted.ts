import { withoutBom } from "../../base/files/read.ts";
import { redact } from "../../model/secrets/redact.ts";

/** A file's text with `\n` endings and without secrets or private text. Each line keeps its number. */
export async function redactedLines(text: string): Promise<string[]> {
  return (await redact(withoutBom(text).replace(/\r\n?/g, "\n"), { keepLines: true })).split("\n");
}
