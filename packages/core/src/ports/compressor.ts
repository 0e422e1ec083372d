import type { CompressionTier } from "../model/settings.ts";
import type { Tokenizer } from "../model/tokens/tokenizer.ts";

export interface RuleSaving {
  rule: string;
  /** The lowest tier that uses the rule. */
  tier: CompressionTier;
  summary: string;
  /** In tokens. */
  saved: number;
}

export interface Compressor {
  /** Shorter Markdown with the same meaning. By `tokenizer` it never has more tokens than `text`. */
  compress(text: string, tier: CompressionTier, tokenizer: Tokenizer): string;
  /** For `cpr ccl --explain`: what each rule saves. The savings add up to that of `compress`. */
  explain?(text: string, tier: CompressionTier, tokenizer: Tokenizer): RuleSaving[];
}
