import { join } from "node:path";
import { OWN_MARK, type OwnFile, ownFile } from "@cpr-memory/core/kit";

const TEXT = `\
---
${OWN_MARK}
description: Project memory, kept by cpr
alwaysApply: true
---

This project's memory is behind the MCP server \`cpr\`, and other coding agents share it.

- Call its \`resume\` tool before you start on a conversation's first request, and again after the conversation is summarised.
- Call \`search\` before you work out something that an earlier session may have settled.
- Nothing from this conversation is saved by itself. Call \`record\` when the user states a rule or corrects you, and when
  you make a decision, find a cause or leave work open.
`;

/** The rule that stands in for hooks. Cursor keeps rules for all projects in its settings, not in files. */
export function ruleIn(root: string): OwnFile {
  return ownFile("the rule that calls resume", join(root, ".cursor", "rules", "cpr.mdc"), TEXT);
}
