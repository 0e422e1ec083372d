import { resolve } from "node:path";
import { CATEGORIES, type PreserveResult, preserver, type SectionMove } from "@cpr-memory/core/features/preserve";
import { counted, oneLine, shorten } from "@cpr-memory/core/kit";
import { instructionFiles, settings } from "@cpr-memory/core/workspace";
import type { Command } from "commander";
import { collect, memoryWorkspace, wholeNumber, withExamples } from "../command.ts";
import { ask, canAsk } from "../terminal/ask.ts";
import { readStdin } from "../terminal/input.ts";
import { output, warnOfHeld } from "../terminal/output.ts";

interface Options extends Partial<Record<keyof typeof CATEGORIES, string[]>> {
  file?: string;
  maxLines?: number;
  archive?: string[];
  yes?: boolean;
  dryRun?: boolean;
  json?: boolean;
}

const HELP = `
Pass the learnings on stdin as Markdown, one bullet each. Quote the here-document's marker, so that the shell
expands nothing:

  cpr preserve <<'CPR_EOF'
  ## Decisions
  - Prices are stored in cents, because floats round wrongly
  ## Next Steps
  - Add refunds
  CPR_EOF

The headings are Status, Decisions, Structure, Patterns, Warnings and Next Steps, or any heading of your own. Bullets
under no heading go to "Session Notes (today)". What the file already says is skipped. Over the line limit, cpr
proposes sections to archive and moves nothing: run \`cpr preserve --yes\` to agree.`;

const gist = (text: string): string => shorten(oneLine(text).replace(/^[-*+] /, ""), 100);
const listed = (moves: SectionMove[]): string[] =>
  moves.map(({ heading, lines, reason }) => `  ${heading} (${counted(lines, "line")}, ${reason})`);

function describe(result: PreserveResult): string {
  const { path, added, repeated, archived, proposed, archivePath, lines, maxLines, dryRun } = result;
  const out: string[] = [];
  if (added.length > 0) out.push(`${dryRun ? "Would file" : "Filed"} in ${path}:`);
  out.push(...added.map(({ section, text }) => `  ${section}: ${gist(text)}`));
  if (repeated.length > 0) out.push("Already there:", ...repeated.map((text) => `  ${gist(text)}`));
  if (archived.length > 0) out.push(`${dryRun ? "Would move" : "Moved"} to ${archivePath}:`, ...listed(archived));
  const over = lines > maxLines ? `, ${lines - maxLines} over` : "";
  out.push(`${path} ${dryRun ? "would be" : "is"} ${counted(lines, "line")} (limit ${maxLines}${over}).`);
  if (proposed.length > 0) {
    out.push(`Proposed for ${archivePath}:`, ...listed(proposed), "Run `cpr preserve --yes` to move them.");
  } else if (over) {
    out.push("Nothing more is marked for the archive. Name a section with --archive HEADING, or run `cpr slim`.");
  }
  return out.join("\n");
}

export default function define(command: Command): void {
  command.argument("[text...]", "one learning; without it or a category's flag, Markdown is read from stdin");
  for (const [flag, { heading }] of Object.entries(CATEGORIES)) {
    command.option(`--${flag} <text>`, `a learning for "${heading}" (repeatable)`, collect);
  }
  command
    .option("--file <path>", "the file to write (default: your agent's nearest, such as CLAUDE.md or AGENTS.md)")
    .option("--max-lines <n>", "the line limit (default: preserve.maxLines, 280)", wholeNumber(1))
    .option("--archive <heading>", "archive this section, whatever the length (repeatable)", collect)
    .option("-y, --yes", "archive what is proposed")
    .option("--dry-run", "show what would change, and change nothing")
    .option("--json", "print JSON")
    .addHelpText("after", HELP);
  withExamples(command, 'cpr preserve --warning "Never edit schema.sql: it is generated"', "cpr preserve --yes");
  command.action(async (words: string[], options: Options) => {
    const workspace = await memoryWorkspace();
    const texts: { markdown: string; heading?: string }[] = Object.entries(CATEGORIES).flatMap(([flag, { heading }]) =>
      (options[flag as keyof typeof CATEGORIES] ?? []).map((markdown) => ({ markdown, heading })),
    );
    const typed = words.join(" ");
    if (typed === "-" || (!typed && texts.length === 0)) texts.push({ markdown: await readStdin() });
    else if (typed) texts.push({ markdown: typed });

    const path = options.file ? resolve(options.file) : await workspace.get(instructionFiles).nearest(process.cwd());
    const maxLines = options.maxLines ?? workspace.get(settings).preserve.maxLines;
    const { archive, dryRun, yes: agreed } = options;
    const result = await workspace.get(preserver).preserve({ path, texts, maxLines, archive, dryRun, agreed });
    warnOfHeld(result.held);
    output(options, result, describe);
    if (result.proposed.length === 0 || dryRun || options.json || !canAsk()) return;
    if (await ask("Move them now?", options)) {
      output(options, await workspace.get(preserver).preserve({ path, texts: [], maxLines, agreed: true }), describe);
    }
  });
}
