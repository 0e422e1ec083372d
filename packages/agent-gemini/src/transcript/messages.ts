import { type Fields, fields, list, text } from "@cpr-memory/core/kit";

/** What the client makes the model say after a compaction's summary. Nothing else marks one. */
const ACKNOWLEDGEMENT = "Got it. Thanks for the additional context!";

/** A message's content as parts, whichever way it was written. */
export function partsOf(content: unknown): Fields[] {
  const parts: unknown[] = Array.isArray(content)
    ? content
    : content === undefined || content === null
      ? []
      : [content];
  return parts.map((part) => (typeof part === "string" ? { text: part } : fields(part)));
}

export function textsOf(content: unknown): string[] {
  return partsOf(content)
    .map((part) => (part.thought ? "" : text(part.text)))
    .filter(Boolean);
}

/** Whether the model really sent this. What the client makes up or copies in the model's name is a list of parts. */
export function isReply({ type, content, model }: Fields): boolean {
  return type === "gemini" && (typeof content === "string" || model !== undefined);
}

export function acknowledgesSummary(record: Fields): boolean {
  return record.type === "gemini" && !isReply(record) && textsOf(record.content)[0] === ACKNOWLEDGEMENT;
}

/** The client opens the file anew on a resume, and for a compaction. */
export function reopens(record: Fields): boolean {
  return fields(record.$set).sessionId !== undefined;
}

export function callsOf(record: Fields): Fields[] {
  return list(record.toolCalls);
}
