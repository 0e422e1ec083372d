import { type Provider, provide } from "../../base/container.ts";
import type { CompressionTier, Settings } from "../../model/settings.ts";
import type { Tokenizer } from "../../model/tokens/tokenizer.ts";
import type { Compressor } from "../../ports/compressor.ts";
import { plugins, settings } from "../context.ts";
import type { PluginHost } from "./host.ts";
/** The tokenizer and the compressor that the settings name. */
export class WordTools {
  constructor(
    private readonly plugins: PluginHost,
    private readonly settings: Settings,
  ) {}

  async tokenizer(encoding: string = this.settings.tokens.encoding): Promise<Tokenizer> {
    return (await this.plugins.get("tokenizers", encoding))();
  }

  compressor(): Promise<Compressor> {
    return this.plugins.get("compressors", this.settings.ccl.compressor);
  }

  async shorthand(tier: CompressionTier, tokenizer: Tokenizer): Promise<(text: string) => string> {
    const compressor = await this.compressor();
    return (text) => compressor.compress(text, tier, tokenizer);
  }
}

export const wordTools: Provider<WordTools> = provide(WordTools, [plugins, settings]);
