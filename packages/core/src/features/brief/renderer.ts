import { join } from "node:path";
import { type Provider, provide } from "../../base/container.ts";
import { cached } from "../../base/files/cache.ts";
import type { CompressionTier, Settings } from "../../model/settings.ts";
import { estimator } from "../../model/tokens/estimate.ts";
import type { HookProtocol } from "../../ports/agent/hooks.ts";
import { plugins, settings, stateDir } from "../../workspace/context.ts";
import type { PluginHost } from "../../workspace/plugins/host.ts";
import type { Part } from "./part.ts";
import { type Brief, renderBrief } from "./render.ts";

export type ReplyRoom = Pick<HookProtocol, "replyLimit" | "replyUnit">;

export interface RenderOptions {
  /** In tokens. The default is `resume.budget`, or no limit if it is `whole`. */
  budget?: number;
  /** What a hook's reply can hold. */
  room?: ReplyRoom;
  tier?: CompressionTier;
  /** Uncut and as written. */
  whole?: boolean;
  /** A session is about to read it, so the next brief will repeat most of it. */
  delivered?: boolean;
}

/** Fits parts to the budget, in shorthand. The estimate is used everywhere, so that a hook and `cpr resume` agree. */
export class BriefRenderer {
  constructor(
    private readonly settings: Settings,
    private readonly plugins: PluginHost,
    private readonly stateDir: string,
  ) {}

  async render(title: string, parts: Part[], options: RenderOptions): Promise<Brief> {
    const { resume, ccl } = this.settings;
    const { whole, tier = whole ? "T0" : ccl.tier, room } = options;
    const tokens = options.budget ?? (whole ? Number.POSITIVE_INFINITY : resume.budget);
    const compressor =
      tier === "T0" ? undefined : await this.plugins.get("compressors", ccl.compressor).catch(() => undefined);
    const inputs =
      compressor && this.plugins.isBuiltIn("compressors", ccl.compressor) ? [ccl.compressor, tier] : undefined;
    const cache = cached<[string, string][]>(join(this.stateDir, "cache", "shorthand.json"), inputs);
    const [known, used] = [new Map(cache.value), new Map<string, string>()];
    const shorthand = (text: string): string => {
      try {
        used.set(text, known.get(text) ?? compressor?.compress(text, tier, estimator) ?? text);
      } catch {
        // A brief in full words is better than none.
      }
      return used.get(text) ?? text;
    };
    const brief = renderBrief(
      title,
      parts,
      { tokens, size: room?.replyLimit ?? Number.POSITIVE_INFINITY, unit: room?.replyUnit },
      { count: estimator.count, shorthand },
    );
    if (options.delivered && [...used.keys()].some((text) => !known.has(text))) cache.save([...used]);
    return brief;
  }
}

export const briefRenderer: Provider<BriefRenderer> = provide(BriefRenderer, [settings, plugins, stateDir]);
