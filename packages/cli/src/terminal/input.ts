import { CprError, checkLimits, decodeText, MAX_FILE_BYTES, readText } from "@cpr-memory/core/kit";

/** All of standard input as text. Empty if it is a terminal, where nobody is about to type a document. */
export async function readStdin(): Promise<string> {
  if (process.stdin.isTTY) return "";
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_FILE_BYTES)
      throw new CprError(`Standard input is larger than the limit of ${MAX_FILE_BYTES / 2 ** 20} MB.`);
    chunks.push(chunk);
  }
  return decodeText(Buffer.concat(chunks), "Standard input");
}

/** The Markdown of a file named on the command line. `-` is standard input. */
export async function readInput(path: string): Promise<string> {
  const text = path === "-" ? await readStdin() : readText(path);
  if (text === undefined) throw new CprError(`${path}: no such file.`);
  checkLimits(text, path === "-" ? "Standard input" : path);
  return text;
}
