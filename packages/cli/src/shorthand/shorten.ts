import {
  type CompressionTier,
  type Compressor,
  CprError,
  printable,
  type RuleSaving,
  readText,
  type Tokenizer,
  withoutBom,
} from "@cpr-memory/core/kit";
import { columns } from "../terminal/columns.ts";
import { print, printJson, warn } from "../terminal/output.ts";
import { describeSaving, type Source, savingOf } from "./saving.ts";

export interface ShortenOptions {
  tier: CompressionTier;
  output?: string;
  diff?: boolean;
  explain?: boolean;
  check?: boolean;
  json?: boolean;
}

const DIFF_SECONDS = 20;

async function unifiedDiff(from: Source, to: Source): Promise<string> {
  if (from.text === to.text) return "";
  const { createTwoFilesPatch, FILE_HEADERS_ONLY } = await import("diff");
  const options = { context: 2, timeout: DIFF_SECONDS * 1000, headerOptions: FILE_HEADERS_ONLY };
  const patch = createTwoFilesPatch(from.path, to.path, from.text, to.text, undefined, undefined, options);
  if (patch === undefined)
    throw new CprError(`${from.path} has too many changes to show as a diff. Write it with -o and compare the files.`);
  return patch;
}

/** Byte for byte into a pipe or a file. A terminal would act on escapes in the text. */
function printDocument(text: string): void {
  process.stdout.write(process.stdout.isTTY ? printable(text) : text);
}

function ruleTable(rules: RuleSaving[]): string {
  const rows = rules.map(({ rule, tier, saved, summary }) => [rule, tier, String(saved).padStart(5), summary]);
  return columns([["Rule", "Tier", "Saved", "What it shortens"], ...rows]);
}

/** Git and editors change line endings and byte order marks, which does not make a generated file out of date. */
function isSame(saved: string | undefined, fresh: string): boolean {
  const plain = (text: string): string => withoutBom(text).replaceAll("\r\n", "\n").replace(/\n$/, "");
  return saved !== undefined && plain(saved) === plain(fresh);
}

export async function shorten(
  source: Source,
  compressor: Compressor,
  tokenizer: Tokenizer,
  options: ShortenOptions,
  write: (path: string, text: string) => Promise<void>,
): Promise<void> {
  const { tier } = options;
  const output = options.output === "-" ? undefined : options.output;
  if (options.explain && !compressor.explain)
    throw new CprError("The compressor named by ccl.compressor cannot explain its savings. Leave out --explain.");
  const text = compressor.compress(source.text, tier, tokenizer);
  const saving = savingOf(source.text, text, tokenizer);
  const rules = options.explain ? compressor.explain?.(source.text, tier, tokenizer) : undefined;

  const saved = output && options.check ? { path: output, text: readText(output) } : undefined;
  const upToDate = saved && isSame(saved.text, text);
  const base = saved ? { path: saved.path, text: upToDate ? text : (saved.text ?? "") } : source;
  const diff = options.diff ? await unifiedDiff(base, { path: output ?? source.path, text }) : undefined;
  if (output && !saved) await write(output, text);

  if (options.json) printJson({ path: source.path, tier, ...saving, text, output, upToDate, rules, diff });
  else {
    printDocument(diff ?? (output || rules ? "" : text));
    if (rules) print(`${ruleTable(rules)}\n\n${tier}: ${describeSaving(saving)}`);
    if (upToDate) warn(`${output} is up to date.`);
    // In a pipeline the document is all that is wanted.
    else if (!saved && !rules && (output || process.stderr.isTTY))
      warn(`${output ? `Wrote ${output} at ` : ""}${tier}: ${describeSaving(saving)}`);
  }
  if (saved && !upToDate) {
    const state = saved.text === undefined ? "does not exist" : "is out of date";
    throw new CprError(`${output} ${state}. Run the same command without --check to write it.`);
  }
}
