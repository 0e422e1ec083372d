import type { DocumentSchema } from "../model/documents/schema.ts";
import type { TokenizerFactory } from "../model/tokens/tokenizer.ts";
import type { Agent } from "./agent/agent.ts";
import type { Compressor } from "./compressor.ts";
import type { Extractor } from "./extractor.ts";
import type { SearchIndexFactory } from "./search-index.ts";
import type { StorageFactory } from "./storage/storage.ts";

export const API_VERSION = 1;

/** What a plugin can contribute by name. Storage is named by URL scheme, without the colon. */
export interface Contributions {
  storage: StorageFactory;
  compressors: Compressor;
  tokenizers: TokenizerFactory;
  indexes: SearchIndexFactory;
  extractors: Extractor;
  agents: Agent;
}

export type Plugin = {
  name: string;
  apiVersion: typeof API_VERSION;
  schemas?: DocumentSchema[];
} & { [Kind in keyof Contributions]?: Record<string, Contributions[Kind]> };

/** A plugin module's default export. */
export function definePlugin(plugin: Plugin): Plugin {
  return plugin;
}
