import type { CheckedReport } from "@cpr-memory/core/features/tokens";
import { digits } from "@cpr-memory/core/kit";
import { fileRows, headline, savingRows, standIn, TIER_MEANINGS, verdict } from "./wording.ts";

/** A file's name may hold anything, and must stay text on the page. */
function literal(text: string): string {
  return text.replace(/[\\`*_[\]<>|&~$]/g, "\\$&").replace(/\s/g, " ");
}

function table([header = [], ...rows]: string[][], isFigure: (column: number) => boolean): string {
  const rule = header.map((_, column) => (isFigure(column) ? "---:" : "---"));
  return [header.map(literal), rule, ...rows.map((row) => row.map(literal))]
    .map((row) => `| ${row.join(" | ")} |`)
    .join("\n");
}

export function asMarkdown(report: CheckedReport): string {
  const { files, tiers, start, checks, encoding } = report;
  const rows = fileRows(report);
  const tierRows = tiers.map(({ tier, files, tokens }) => [tier, TIER_MEANINGS[tier], digits(files), digits(tokens)]);
  const failuresFirst = checks?.toSorted((a, b) => Number(a.passed) - Number(b.passed));
  return [
    "## Token report",
    literal(headline(report)),
    checks && `**${verdict(report)}**`,
    failuresFirst?.map(({ passed, message }) => `- ${passed ? "✅" : "❌"} ${literal(message)}`).join("\n"),
    files.length > 0 && table(rows, (column) => column > 1 && column < (rows[0]?.length ?? 0) - 1),
    start && tiers.length > 1 && table([["Tier", "Holds", "Files", "Tokens"], ...tierRows], (column) => column > 1),
    table([["Saving", "Percent", "Compares"], ...savingRows(report)], (column) => column === 1),
    standIn(encoding),
  ]
    .filter(Boolean)
    .join("\n\n");
}
