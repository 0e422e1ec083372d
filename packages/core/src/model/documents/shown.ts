import { redact } from "../secrets/redact.ts";
import { type Document, parseDocument } from "./document.ts";
/**
 * Stored text as it may be shown. Give it a whole file: a line does not say that it lies in a `<private>` block or a
 * key. Each line keeps its number, so what is shown can be found in the file.
 */
export async function shownText(stored: string): Promise<string> {
  return stored && redact(stored, { keepLines: true });
}

/** The same for a document that is being edited. Never write the result back. */
export async function shownDocument(stored: Document): Promise<Document> {
  const text = await shownText(stored.source);
  return text === stored.source ? stored : parseDocument(stored.schema, text);
}
