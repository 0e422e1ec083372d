import type { CompressionTier, Tokenizer } from "@cpr-memory/core";
import type { RuleSaving } from "@cpr-memory/core/kit";
import { rewrite } from "./rewrite.ts";
import { rulesOf } from "./tiers.ts";

export function compress(text: string, tier: CompressionTier, tokenizer: Tokenizer): string {
  const shorter = rewrite(text, rulesOf(tier));
  return shorter === text || tokenizer.count(shorter) <= tokenizer.count(text) ? shorter : text;
}

/** Each rule is credited with what it adds to the rules before it, so the savings add up to that of `compress`. */
export function explain(text: string, tier: CompressionTier, tokenizer: Tokenizer): RuleSaving[] {
  const rules = rulesOf(tier);
  const original = tokenizer.count(text);
  let before = { text, tokens: original };
  const savings = rules.map(({ name, tier, summary }, index) => {
    const next = rewrite(text, rules.slice(0, index + 1));
    const tokens = next === before.text ? before.tokens : tokenizer.count(next);
    const saved = before.tokens - tokens;
    before = { text: next, tokens };
    return { rule: name, tier, summary, saved };
  });
  return before.tokens > original ? savings.map((saving) => ({ ...saving, saved: 0 })) : savings;
}
