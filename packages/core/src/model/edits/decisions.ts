import type { Document } from "../documents/document.ts";
import { appendBlock, hanging, setFields } from "../documents/edit.ts";
import { idOf } from "../documents/ids.ts";
import { decisionOf } from "../documents/schemas/decisions.ts";
import { type Stamp, stamped } from "../documents/stamp.ts";
import { isRow } from "../documents/table.ts";
import type { Found } from "./find.ts";

export interface NewDecision {
  title: string;
  /** As it is shown between the brackets. */
  time: string;
  /** By their written names. Those with no value are left out. */
  fields: Record<string, string | undefined>;
}

export function formatDecision({ title, time, fields }: NewDecision): string {
  const lines = Object.entries(fields).flatMap(([name, value]) => (value ? `${name}: ${hanging(value, "    ")}` : []));
  return [`[${time}] ${title}`, ...lines].join("\n");
}

/** The new decision and each one that it replaces name one another, so that either line alone is enough. */
export function addDecision(document: Document, decision: NewDecision, replaced: Found[], stamp: Stamp): Document {
  let edited = document;
  for (const { stored } of replaced.toSorted((a, b) => b.stored.from - a.stored.from)) {
    if (!isRow(document, stored)) edited = setFields(edited, stored, { "Superseded By": stamp.id }).document;
  }
  const Supersedes = replaced.map(({ shown }) => `${decisionOf(shown).title} (${idOf(shown)})`).join("\n");
  return appendBlock(
    edited,
    stamped(formatDecision({ ...decision, fields: { ...decision.fields, Supersedes } }), stamp),
  );
}
