import { join } from "node:path";
import type { Lazy, Provider } from "../../base/container.ts";
import { lazy, provide } from "../../base/container.ts";
import { cached } from "../../base/files/cache.ts";
import { fingerprint } from "../../base/files/read.ts";
import type { Settings } from "../../model/settings.ts";
import { MEMORY, PRIVATE_MEMORY, PROFILE } from "../../model/spaces.ts";
import { plugins, settings } from "../../workspace/context.ts";
import { files, type MemoryFiles } from "../../workspace/memory/files.ts";
import type { PluginHost } from "../../workspace/plugins/host.ts";
import type { Briefer } from "./briefer.ts";
import type { BriefRenderer, ReplyRoom } from "./renderer.ts";

const TITLE = "# cpr memory: standing notes on this project";

/** A sub-agent does not get the session's brief, so it is given L1. They start far more often than that changes. */
export class SubagentNotes {
  constructor(
    private readonly settings: Settings,
    private readonly plugins: PluginHost,
    private readonly files: MemoryFiles,
    private readonly briefer: Lazy<() => Briefer>,
    private readonly renderer: Lazy<BriefRenderer>,
  ) {}

  /** Empty if there are none. */
  async text(room: ReplyRoom): Promise<string> {
    const { files, plugins } = this;
    const { resume, ccl, user } = this.settings;
    const sources = [PROFILE, MEMORY, PRIVATE_MEMORY].map((file) => fingerprint(files.absolute(file)));
    const builtIn = plugins.schemas.length === 0 && plugins.isBuiltIn("compressors", ccl.compressor);
    const inputs = builtIn ? [resume, ccl, user, room.replyLimit, room.replyUnit, sources] : undefined;
    const cache = cached<string>(join(files.stateDir("shared"), "cache", "subagent.json"), inputs);
    if (cache.value !== undefined) return cache.value;
    const parts = await (await this.briefer())().firstTier();
    const brief = await (await this.renderer()).render(TITLE, parts, { room });
    return cache.save(brief.shown.length > 0 ? brief.text : "");
  }
}

export const subagentNotes: Provider<SubagentNotes> = provide(SubagentNotes, [
  settings,
  plugins,
  files,
  lazy(async () => (await import("./briefer.ts")).newBriefer),
  lazy(async () => (await import("./renderer.ts")).briefRenderer),
]);
