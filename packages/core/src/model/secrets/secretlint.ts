import { lintSource } from "@secretlint/core";
import { secretLintProfiler } from "@secretlint/profiler";
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { Finding } from "./finding.ts";

// The profiler cannot be switched off. It keeps every mark for ever, and searches them all at each new one.
secretLintProfiler.mark = (): void => {};

// Without the rule that obeys `secretlint-disable` comments: the text being checked has no say.
const scanners = rules.filter(({ meta }) => meta.type === "scanner").map((rule) => ({ id: rule.meta.id, rule }));
const config = { rules: scanners } as Parameters<typeof lintSource>[0]["options"]["config"];

export async function lint(content: string): Promise<Finding[]> {
  const { messages } = await lintSource({
    source: { content, filePath: "text", contentType: "text" },
    options: { config, noPhysicFilePath: true },
  });
  return messages.map(({ range: [start, end], ruleId }) => ({
    start,
    end,
    kind: `${ruleId.replace("@secretlint/secretlint-rule-", "")} token`,
  }));
}
