import { type Document, offsetOf, sourceOf } from "../../src/model/documents/document.ts";

/** A document put together from its parts and the white space between them. Text that no part holds is dropped. */
export function reprint(document: Document) {
  const space = (from: number, to?: number) => document.source.slice(from, to).replace(/\S/g, "");
  let text = "";
  let at = 0;
  for (const part of document.parts) {
    text += space(at, offsetOf(document, part.from)) + sourceOf(document, part);
    at = offsetOf(document, part.to);
  }
  return text + space(at);
}
