import { type Fields, list, text } from "@cpr-memory/core/kit";

/** How the client begins a message's record. */
export const OPENING = '{"parentUuid"';

/** A message's content as blocks, whichever way it was written. */
export function blocksOf(content: unknown): Fields[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : list(content);
}

export function textOf(content: unknown): string {
  if (typeof content === "string") return content;
  return list(content)
    .filter((block) => block.type === "text")
    .map((block) => text(block.text))
    .join("\n");
}
