import { tokenReporter } from "@cpr-memory/core/app/token-report";
import type { Limits } from "@cpr-memory/core/features/tokens";
import { type CompressionTier, UsageError } from "@cpr-memory/core/kit";
import { plugins } from "@cpr-memory/core/workspace";
import { type Command, Option } from "commander";
import { anyWorkspace, wholeNumber, withExamples } from "../command.ts";
import { output, warn } from "../terminal/output.ts";
import { asMarkdown } from "../token-formats/markdown.ts";
import { ENCODING_HELP, minimums, percent, tier } from "../token-formats/options.ts";
import { asTable } from "../token-formats/table.ts";
import { asJunit, asSvg } from "../token-formats/xml.ts";

const FORMATS = { table: asTable, markdown: asMarkdown, junit: asJunit, svg: asSvg };

interface Options extends Limits {
  tier?: CompressionTier;
  encoding?: string;
  format: keyof typeof FORMATS;
  json?: boolean;
  check?: boolean;
  base?: string;
}

async function run(files: string[], options: Options): Promise<void> {
  const { tier, encoding, base, maxTokens, minSavings, maxGrowth } = options;
  if (maxGrowth !== undefined && base === undefined) {
    throw new UsageError("--max-growth needs a revision to compare with, such as --base origin/main.");
  }
  const workspace = await anyWorkspace();
  const encodings = workspace.get(plugins).names("tokenizers");
  if (encoding !== undefined && !encodings.includes(encoding)) {
    throw new UsageError(`--encoding must be one of ${encodings.join(", ")}, not "${encoding}".`);
  }
  const limits = { maxTokens, minSavings, maxGrowth };
  // A limit that was given and silently not enforced would be a gate that cannot fail.
  const check = options.check || Object.values(limits).some((limit) => limit !== undefined) ? limits : undefined;
  const { report, problems } = await workspace.get(tokenReporter).report({
    files,
    cwd: process.cwd(),
    tier,
    encoding,
    base,
    check,
  });

  output(options, report, FORMATS[options.format]);
  for (const problem of problems) warn(problem);
  for (const { passed, message } of report.checks ?? []) if (!passed) warn(message);
  if (report.passed === false) process.exitCode = 1;
}

export default function define(command: Command): void {
  withExamples(
    command,
    "cpr tokens",
    "cpr tokens CLAUDE.md 'docs/**/*.md' --tier T3",
    "cpr tokens --check --max-tokens 4000 --max-growth 10 --base origin/main",
  )
    .argument("[files...]", "paths or globs (default: the instruction files and the memory)")
    .option("--tier <tier>", "the shorthand to measure, T0 to T3 (default: ccl.tier)", tier)
    .option("--encoding <name>", ENCODING_HELP)
    .addOption(new Option("--format <format>", "how to print").choices(Object.keys(FORMATS)).default("table"))
    .addOption(new Option("--json", "print JSON").conflicts("format"))
    .option("--check", "exit 1 if a budget in .cprrc is broken; each limit below implies it")
    .option(
      "--max-tokens <tokens>",
      "the most for all that loads at the start, or for the named files together",
      wholeNumber(0),
    )
    .option(
      "--min-savings <[kind=]percent>",
      "the least saving: shorthand (the default), tiering or restart; repeatable",
      minimums,
    )
    .option("--max-growth <percent>", "the most that a tracked file may have grown since --base", percent)
    .option("--base <git-ref>", "the revision to compare with")
    .action(run);
}
