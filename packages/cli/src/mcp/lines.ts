import type { Readable } from "node:stream";

/** A message ends at a line feed alone. `readline` would also end one at U+2028, which JSON may hold as it is. */
export function onLines(stream: Readable, take: (line: string) => void): void {
  let begun = "";
  stream.setEncoding("utf8").on("data", (text: string) => {
    const lines = text.split("\n");
    lines[0] = begun + lines[0];
    begun = lines.pop() ?? "";
    for (const line of lines) take(line);
  });
}

export function send(line: string): void {
  process.stdout.write(`${line}\n`);
}
