import { splitLines } from "../../model/documents/lines.ts";
import type { SchemaRegistry } from "../../model/documents/registry.ts";
import { type FileTokens, sum, type TokenReport } from "../../model/tokens/report.ts";
import type { MemoryFiles } from "../../workspace/memory/files.ts";
import type { FileCost, TierCost } from "./contents.ts";

/** Personal instruction files, such as `CLAUDE.local.md`, and private memory that a budget's glob reaches on disk. */
const PERSONAL = /\.local\.md$|^\.cpr\/(?:private|\.state)\//i;

/** Each tier's files against their limits. Personal files are neither named nor counted, unless `withPrivate`. */
export function costsOf(
  report: TokenReport,
  files: MemoryFiles,
  schemas: SchemaRegistry,
  withPrivate: boolean,
): TierCost[] {
  const limitOf = ({ path, tier, tokens, budget }: FileTokens): FileCost["limit"] => {
    if (budget !== null) return { used: tokens, of: budget, unit: "tokens" };
    const file = tier === "L1" || tier === "L2" ? files.locate(path) : undefined;
    const maxLines = file && schemas.forPath(file.path).maxLines;
    return file && maxLines
      ? { used: splitLines(files.read(file) ?? "").length, of: maxLines, unit: "lines" }
      : undefined;
  };
  const tiers = report.tiers.map(({ tier, tokens, files: count }) => {
    const listed = report.files.filter((file) => file.tier === tier);
    const hidden = withPrivate ? [] : listed.filter(({ path }) => PERSONAL.test(path));
    return {
      tier,
      tokens: tokens - sum(hidden.map((file) => file.tokens)),
      count: count - hidden.length,
      files: listed
        .filter((file) => !hidden.includes(file))
        .map((file) => ({ path: file.path, tokens: file.tokens, limit: limitOf(file) })),
    };
  });
  return tiers.filter(({ count }) => count > 0);
}
