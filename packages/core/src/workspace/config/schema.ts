import * as z from "zod";
import { COMPRESSION_TIERS, MAX_SESSIONS, MIN_BUDGET } from "../../model/settings.ts";

const name = z.string().min(1);
const count = z.int().min(1);
const group = <Shape extends z.ZodRawShape>(shape: Shape) => z.strictObject(shape).partial().nullish();

/** Settings that a project and a user can both have. */
const preferences = {
  $schema: z.string().optional(),
  resume: group({
    budget: z.int().min(MIN_BUDGET).describe("The most tokens that the brief may take."),
    sessions: z.int().min(0).max(MAX_SESSIONS).describe("How many past sessions the brief lists."),
  }),
  ccl: group({
    tier: z.enum(COMPRESSION_TIERS).describe("How far the brief is shortened. T0 is verbatim."),
    compressor: name.describe("The compressor's name, built in or from a plugin."),
  }),
  tokens: group({
    encoding: name.describe("The tokenizer: o200k_base, cl100k_base, or one from a plugin."),
    budgets: z.record(name, count).describe("For `cpr tokens --check`: a glob, and the most tokens for each file."),
  }),
  slim: group({ dir: name.describe("Where `cpr slim` puts topic files.") }),
  sync: group({
    auto: z.boolean().describe("Sync in the background after captures and edits, and pull when a session starts."),
    interval: z.number().min(0).max(60).describe("The least number of seconds between two background syncs."),
  }),
  lessons: group({ extractor: name.describe("What finds lessons in a conversation, built in or from a plugin.") }),
  search: group({ index: name.describe("The search index's name, built in or from a plugin.") }),
  recall: group({
    fixes: z.boolean().describe("When a command fails with an error seen before, say what worked then."),
    warnings: z
      .boolean()
      .describe("Bring the lessons, entries and failed attempts that name the next command or file."),
    topics: z.boolean().describe("Bring the lessons and entries that bear on a prompt."),
    subagents: z.boolean().describe("Give each sub-agent the profile and MEMORY.md."),
  }),
  preserve: group({ maxLines: count.describe("The line limit for CLAUDE.md.") }),
  tidy: group({
    days: count.describe("Notes older than this many days are archived."),
    keepCompleted: z.int().min(0).describe("How many completed tasks stay in TODO.md."),
  }),
};

const holdsCredentials = (url: string): boolean => /^[a-z][a-z\d+.-]*:\/\/[^/]*:[^/]*@/i.test(url);

export const projectConfigSchema: z.ZodType = z
  .strictObject({
    project: name.max(200).optional().describe("The project's id. Clones with the same id share memory."),
    remote: name
      .refine((url) => !holdsCredentials(url), {
        error: "must not hold a password, since the file is committed. Put the full address in $CPR_TEAM_REMOTE",
      })
      .nullish()
      .describe(
        "The team's remote: git for this project's origin, git@host:path, a path, or a git+ssh://, git+https://, git+file://, file://, s3://, redis:// or rediss:// URL.",
      ),
    plugins: z.array(name).nullish().describe("Packages, or paths from the project root, to load as plugins."),
    ...preferences,
  })
  .meta({ title: ".cprrc" });

export const userConfigSchema: z.ZodType = z.strictObject({
  user: group({ name, machine: name }),
  remote: name.optional(),
  key: name.optional(),
  projects: z
    .record(name, z.union([name, z.strictObject({ remote: name, replaces: name, key: name }).partial()]))
    .optional(),
  ...preferences,
});

/** The published JSON Schema of `.cprrc`. */
export function projectJsonSchema(): object {
  return z.toJSONSchema(projectConfigSchema, { io: "input", target: "draft-7" });
}
