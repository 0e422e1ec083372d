import type { CheckedReport } from "@cpr-memory/core/features/tokens";
import { counted, digits } from "@cpr-memory/core/kit";
import { columns } from "../terminal/columns.ts";
import { bar, fileRows, headline, savingRows, standIn, TIER_MEANINGS, verdict } from "./wording.ts";

/** Columns, with those from `first` to before the last aligned on the right. */
function figures(rows: string[][], first: number): string {
  const widths = (rows[0] ?? []).map((_, index) =>
    rows.reduce((max, row) => Math.max(max, row[index]?.length ?? 0), 0),
  );
  return columns(
    rows.map((row) =>
      row.map((cell, index) => (index >= first && index < row.length - 1 ? cell.padStart(widths[index] ?? 0) : cell)),
    ),
  );
}

export function asTable(report: CheckedReport): string {
  const { files, tiers, start, checks, encoding } = report;
  const most = Math.max(...tiers.map(({ tokens }) => tokens));
  const tierRows = tiers.map(({ tier, files, tokens }) => [
    tier,
    TIER_MEANINGS[tier],
    counted(files, "file"),
    digits(tokens),
    bar(tokens, most),
  ]);
  return [
    files.length > 0 && figures(fileRows(report), 2),
    start && tiers.length > 1 && figures(tierRows, 2),
    start && headline(report),
    tiers.length > 0 && figures([["Saving", "", ""], ...savingRows(report)], 1),
    standIn(encoding),
    checks && verdict(report),
  ]
    .filter(Boolean)
    .join("\n\n");
}
