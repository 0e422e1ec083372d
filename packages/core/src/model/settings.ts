export const COMPRESSION_TIERS = ["T0", "T1", "T2", "T3"] as const;
export type CompressionTier = (typeof COMPRESSION_TIERS)[number];

export const MIN_BUDGET = 100;
export const MAX_SESSIONS = 50;

/** What `.cprrc`, the user's config and the environment come to. It holds no credentials, so it may be cached. */
export interface Settings {
  project?: string;
  /** The team's remote, as `.cprrc` has it. */
  remote?: string;
  plugins: string[];
  user: { name?: string; machine?: string };
  resume: { budget: number; sessions: number };
  ccl: { tier: CompressionTier; compressor: string };
  tokens: { encoding: string; budgets: Record<string, number> };
  slim: { dir: string };
  sync: { auto: boolean; interval: number };
  lessons: { extractor: string };
  search: { index: string };
  recall: { fixes: boolean; warnings: boolean; topics: boolean; subagents: boolean };
  preserve: { maxLines: number };
  tidy: { days: number; keepCompleted: number };
}

export const DEFAULTS: Settings = {
  plugins: [],
  user: {},
  resume: { budget: 2000, sessions: 3 },
  ccl: { tier: "T2", compressor: "ccl" },
  tokens: { encoding: "o200k_base", budgets: {} },
  slim: { dir: "docs/agent" },
  sync: { auto: true, interval: 5 },
  lessons: { extractor: "cues" },
  search: { index: "sqlite" },
  recall: { fixes: true, warnings: true, topics: true, subagents: true },
  preserve: { maxLines: 280 },
  tidy: { days: 30, keepCompleted: 10 },
};

/** A key that this version does not know: a typing mistake, or a later version's setting. */
export interface UnknownSetting {
  /** The file, as messages name it. */
  source: string;
  path: string[];
}

export interface Configuration {
  settings: Settings;
  /** Where each value that is not a default came from, by dotted key: a file's path or `$VARIABLE`. */
  sources: Record<string, string>;
  /** Left out of `settings`. */
  unknown: UnknownSetting[];
}

/** The environment variable for a setting: `preserve.maxLines` is `CPR_PRESERVE_MAX_LINES`. */
function variableFor(key: string): string {
  return `CPR_${key.replace(/\.|(?=[A-Z])/g, "_").toUpperCase()}`;
}

/** Each setting that the environment can override, as variable and dotted key. */
export const VARIABLES: ReadonlyMap<string, string> = new Map(
  Object.entries({ ...DEFAULTS, user: { name: "", machine: "" } }).flatMap(([group, values]) =>
    Object.entries(values)
      .filter(([, value]) => typeof value !== "object")
      .map(([name]): [string, string] => [variableFor(`${group}.${name}`), `${group}.${name}`]),
  ),
);
