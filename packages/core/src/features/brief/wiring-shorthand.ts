import { join } from "node:path";
import { readCache } from "../../base/files/read.ts";
import { writeCache } from "../../base/files/write.ts";
import { VERSION } from "../../base/version.ts";
import type { CompressionTier } from "../../model/settings.ts";
import { estimator } from "../../model/tokens/estimate.ts";
import { plugins, project, settings } from "../../workspace/context.ts";
import type { Workspace } from "../../workspace/open.ts";

export interface BriefShorthand {
  shorten(text: string): string;
  /** Keeps what this brief used for the next one, which repeats most of it. */
  save(): void;
}

/** A text that the compressor fails on stays as it is: a brief in full words is better than none. */
export async function briefShorthand({ use }: Workspace, tier: CompressionTier): Promise<BriefShorthand> {
  if (tier === "T0") return { shorten: (text) => text, save: () => {} };
  const name = use(settings).ccl.compressor;
  const compressor = await use(plugins)
    .get("compressors", name)
    .catch(() => undefined);
  const path = join(use(project).stateDir, "cache", "shorthand.json");
  const inputs = JSON.stringify([VERSION, name, tier, use(settings).plugins]);
  const saved = readCache<{ inputs: string; texts: [string, string][] }>(path);
  const known = new Map(saved?.inputs === inputs ? saved.texts : []);
  const used = new Map<string, string>();
  return {
    shorten(text: string): string {
      try {
        const short = known.get(text) ?? compressor?.compress(text, tier, estimator);
        if (short !== undefined) used.set(text, short);
        return short ?? text;
      } catch {
        return text;
      }
    },
    save(): void {
      if ([...used.keys()].some((text) => !known.has(text))) writeCache(path, { inputs, texts: [...used] });
    },
  };
}
