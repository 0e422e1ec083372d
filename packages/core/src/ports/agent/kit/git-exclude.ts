import { join } from "node:path";
import type { FileChange } from "../../../base/files/changes.ts";
import { readText } from "../../../base/files/read.ts";
import type { Checkout } from "../../../base/places/checkout.ts";

/** Keeps cpr's files out of git, or stops doing so, without a change to the committed `.gitignore`. */
export function gitExclude(checkout: Checkout, patterns: readonly string[], wanted: boolean): FileChange {
  const block = ["# Added by `cpr init`", ...patterns, ""].join("\n");
  const anyEnding = new RegExp(block.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&").replaceAll("\n", "\\r?\\n"));
  const path = join(checkout.commonDir, "info", "exclude");
  const before = readText(path);
  const change = { path, before, after: before, about: "what keeps these files out of git" };
  if (anyEnding.test(before ?? "") === wanted) return change;
  // At the top, the block does not depend on how the file ends.
  return { ...change, after: wanted ? block + (before ?? "") : before?.replace(anyEnding, "") || undefined };
}
