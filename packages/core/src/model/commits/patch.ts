/** Text to insert, or a run of the old text's lines to copy: its first line, from 0, and how many. */
export type Patch = (string | [start: number, count: number])[];

/** A copy takes about this many characters to write down. */
const MIN_COPY = 12;

/** Each line keeps its `\n`. */
export function linesIn(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** Linear in the two texts, and text that only moved is copied. */
export function makePatch(before: string, after: string): Patch {
  const [old, lines] = [linesIn(before), linesIn(after)];
  const firstAt = new Map<string, number>();
  for (const [index, line] of old.entries()) if (!firstAt.has(line)) firstAt.set(line, index);
  const patch: Patch = [];
  let next = 0;
  for (let at = 0; at < lines.length; ) {
    const line = lines[at] ?? "";
    const start = old[next] === line ? next : (firstAt.get(line) ?? old.length);
    let [count, size] = [0, 0];
    for (; at + count < lines.length && old[start + count] === lines[at + count]; count++) {
      size += lines[at + count]?.length ?? 0;
    }
    if (size >= MIN_COPY) {
      patch.push([start, count]);
      next = start + count;
      at += count;
    } else {
      patch.push(typeof patch.at(-1) === "string" ? patch.pop() + line : line);
      at++;
    }
  }
  return patch;
}

/** The new lines, or undefined if they would come to more than `maxLength` characters. */
export function applyPatch(old: string[], patch: Patch, maxLength: number): string[] | undefined {
  const lines: string[] = [];
  let length = 0;
  for (const step of patch) {
    for (const line of typeof step === "string" ? linesIn(step) : old.slice(step[0], step[0] + step[1])) {
      lines.push(line);
      length += line.length;
    }
    if (length > maxLength) return undefined;
  }
  return lines;
}
