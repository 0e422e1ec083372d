import { join } from "node:path";
import type { FileChange } from "@cpr-memory/core/base/files/changes";
import { readText } from "@cpr-memory/core/base/files/read";
import type { Checkout } from "@cpr-memory/core/base/places/checkout";

const BLOCK = "# Added by `cpr init`\n/.claude/settings.local.json\n/.claude/commands/cpr/\n";
const ANY_ENDING = new RegExp(BLOCK.replaceAll(".", "\\.").replaceAll("\n", "\\r?\\n"));

/** Keeps cpr's files out of git, or stops doing so, without a change to the committed `.gitignore`. */
export function gitExclude(checkout: Checkout, wanted: boolean): FileChange {
  const path = join(checkout.commonDir, "info", "exclude");
  const before = readText(path);
  const change = { path, before, after: before, about: "what keeps these files out of git" };
  if (ANY_ENDING.test(before ?? "") === wanted) return change;
  // At the top, the block does not depend on how the file ends.
  return { ...change, after: wanted ? BLOCK + (before ?? "") : before?.replace(ANY_ENDING, "") || undefined };
}
