import { findLosses, type Loss } from "@cpr-memory/compress-ccl/verify/losses";
import type { Tokenizer } from "@cpr-memory/core/kit";
import { columns } from "../terminal/columns.ts";
import { output } from "../terminal/output.ts";
import { describeSaving, type Source, savingOf } from "./saving.ts";

const SHOWN_LENGTH = 100;

function excerpt({ text }: Loss): string {
  const line = text.replace(/\s+/g, " ");
  return line.length > SHOWN_LENGTH ? `${line.slice(0, SHOWN_LENGTH)}…` : line;
}

export function verify(original: Source, rewrite: Source, tokenizer: Tokenizer, options: { json?: boolean }): void {
  const missing = findLosses(original.text, rewrite.text);
  const saving = savingOf(original.text, rewrite.text, tokenizer);
  const passed = missing.length === 0;
  output(options, { path: original.path, rewrite: rewrite.path, ...saving, passed, missing }, () => {
    if (passed) return `${rewrite.path} keeps every protected item.\n${describeSaving(saving)}`;
    const rows = missing.map((loss) => [`  ${original.path}:${loss.line}`, loss.kind, excerpt(loss)]);
    const count = `${missing.length} protected item${missing.length === 1 ? "" : "s"}`;
    return `${rewrite.path} lost ${count}:\n${columns(rows)}\n${describeSaving(saving)}`;
  });
  if (!passed) process.exitCode = 1;
}
