import { join } from "node:path";
import { type Lazy, lazy, type Provider, provide } from "../../base/container.ts";
import { cached } from "../../base/files/cache.ts";
import { fingerprint } from "../../base/files/read.ts";
import type { Settings } from "../../model/settings.ts";
import {
  DECISIONS,
  type FileRef,
  FORGOTTEN,
  MEMORY,
  PRIVATE_MEMORY,
  PROFILE,
  vaultFolder,
} from "../../model/spaces.ts";
import { plugins, settings } from "../../workspace/context.ts";
import { heavy } from "../../workspace/heavy.ts";
import { files, type MemoryFiles } from "../../workspace/memory/files.ts";
import type { Lessons } from "../../workspace/memory/lessons.ts";
import type { PluginHost } from "../../workspace/plugins/host.ts";
import type { Briefer } from "./briefer.ts";
import type { BriefRenderer, ReplyRoom } from "./renderer.ts";

const TITLE = "# cpr memory: standing notes on this project";
/** Rules come from the digests, less those that are forgotten or that an entry stands in for. */
const DIGESTS: FileRef = { space: "private", path: vaultFolder("private", "sessions") };
const SOURCES = [PROFILE, MEMORY, PRIVATE_MEMORY, DIGESTS, FORGOTTEN, DECISIONS];

interface Saved {
  text: string;
  /** The digests that its rules come from, with their fingerprints: an edit in place leaves their folder as it was. */
  digests: [path: string, stamp: string][];
}

/** A sub-agent does not get the session's brief, so it is given the rules and L1. They start more often than those change. */
export class SubagentNotes {
  constructor(
    private readonly settings: Settings,
    private readonly plugins: PluginHost,
    private readonly files: MemoryFiles,
    private readonly lessons: Lazy<Lessons>,
    private readonly briefer: Lazy<() => Briefer>,
    private readonly renderer: Lazy<BriefRenderer>,
  ) {}

  /** Empty if there are none. */
  async text(room: ReplyRoom): Promise<string> {
    const { files, plugins } = this;
    const { resume, ccl, user } = this.settings;
    const sources = SOURCES.map((file) => fingerprint(files.absolute(file)));
    const builtIn = plugins.schemas.length === 0 && plugins.isBuiltIn("compressors", ccl.compressor);
    const inputs = builtIn ? [resume, ccl, user, room.replyLimit, room.replyUnit, sources] : undefined;
    const cache = cached<Saved>(join(files.stateDir("shared"), "cache", "subagent-notes.json"), inputs);
    const stamp = (path: string): string => fingerprint(files.absolute({ space: "private", path }));
    if (cache.value?.digests.every(([path, was]) => stamp(path) === was)) return cache.value.text;
    const { ranked } = await (await this.lessons()).best();
    const rules = ranked.filter(({ lesson }) => lesson.kind === "rule");
    const digests = rules.map(({ lesson: { path } }): Saved["digests"][number] => [path, stamp(path)]);
    const parts = await (await this.briefer())().standingParts(ranked.map(({ lesson }) => lesson));
    const brief = await (await this.renderer()).render(TITLE, parts, { room });
    return cache.save({ text: brief.shown.length > 0 ? brief.text : "", digests }).text;
  }
}

export const subagentNotes: Provider<SubagentNotes> = provide(SubagentNotes, [
  settings,
  plugins,
  files,
  heavy(async () => (await import("../../workspace/memory/lessons.ts")).lessons),
  lazy(async () => (await import("./briefer.ts")).newBriefer),
  lazy(async () => (await import("./renderer.ts")).briefRenderer),
]);
