import { type Provider, provide } from "../base/container.ts";
import { realPath } from "../base/files/paths.ts";
import type { Project } from "../base/places/project.ts";
import { type CheckedReport, checksOf, type Limits } from "../features/tokens/gate.ts";
import { growthSince } from "../features/tokens/growth.ts";
import { Surveyor } from "../features/tokens/surveyor.ts";
import type { SchemaRegistry } from "../model/documents/registry.ts";
import type { CompressionTier, Settings } from "../model/settings.ts";
import { DECISIONS, MEMORY, NOTES, PRIVATE_MEMORY, PROFILE, SCRATCHPAD, TODO } from "../model/spaces.ts";
import { measure, type Survey } from "../model/tokens/report.ts";
import { project, settings } from "../workspace/context.ts";
import { schemas } from "../workspace/memory/documents.ts";
import { files, type MemoryFiles } from "../workspace/memory/files.ts";
import { type SessionCatalog, sessionCatalog } from "../workspace/memory/session-catalog.ts";
import { type Agents, agents } from "../workspace/plugins/agents.ts";
import { type WordTools, wordTools } from "../workspace/plugins/word-tools.ts";
import { type FullBrief, fullBrief } from "./brief.ts";

const WORKING_FILES = [PROFILE, MEMORY, PRIVATE_MEMORY, TODO, DECISIONS, NOTES, SCRATCHPAD];
const RESTART_SESSIONS = 3;

export interface TokenOptions {
  /** Paths or globs, from `cwd`. With none, the whole project is measured. */
  files?: string[];
  /** Also the folder that the measured session starts in. Default: the project root. */
  cwd?: string;
  tier?: CompressionTier;
  encoding?: string;
  /** A git revision to compare with. */
  base?: string;
  /** Runs the gate, with `tokens.budgets` and these limits. */
  check?: Limits;
}

export class TokenReporter {
  constructor(
    private readonly project: Project,
    private readonly settings: Settings,
    private readonly files: MemoryFiles,
    private readonly schemas: SchemaRegistry,
    private readonly sessionCatalog: SessionCatalog,
    private readonly agents: Agents,
    private readonly words: WordTools,
    private readonly brief: FullBrief,
  ) {}

  /** Tokens by file and tier, with budgets and savings, as plain data. `problems` names what was left out. */
  async report(options: TokenOptions = {}): Promise<{ report: CheckedReport; problems: string[] }> {
    const { root, checkout } = this.project;
    const { files: named = [], tier = this.settings.ccl.tier, base, check } = options;
    const instructions = (await this.agents.instructions()).ofSession(root, {
      start: realPath(options.cwd ?? root),
      checkout,
    });
    const surveyor = new Surveyor(this.project, this.files, this.schemas, instructions.files, this.settings);
    const survey =
      named.length > 0
        ? { files: surveyor.named(options.cwd ?? root, named) }
        : await this.wholeProject(surveyor, tier);

    const tokenizer = await this.words.tokenizer(options.encoding);
    const report: CheckedReport = measure(survey, tokenizer, tier, await this.words.shorthand(tier, tokenizer));
    if (base !== undefined) report.growth = growthSince(root, base, survey.files, tokenizer);

    const unreadable = report.start ? instructions.problems : [];
    const outside = report.start
      ? instructions.outside.map(
          (path) =>
            `${path} lies outside this folder. ${instructions.title} loads it only if you allow that, so it is not counted.`,
        )
      : [];
    if (!check) return { report, problems: [...unreadable, ...outside, ...surveyor.problems] };
    const checks = checksOf(report, check, { unmatched: surveyor.unmatched, unreadable });
    return {
      report: { ...report, passed: checks.every(({ passed }) => passed), checks },
      problems: [...outside, ...surveyor.problems],
    };
  }

  private async wholeProject(surveyor: Surveyor, tier: CompressionTier): Promise<Survey> {
    const survey = { files: surveyor.listed(), project: { vault: surveyor.vault() } };
    if (this.files.list("shared").length + this.files.list("private").length === 0) return survey;
    const sessions = this.sessionCatalog.recent({ limit: RESTART_SESSIONS });
    const brief = {
      text: (await this.brief.compose({ tier })).text,
      budget: this.settings.resume.budget,
      whole: surveyor.texts([...WORKING_FILES, ...sessions.map(({ file }) => file)]),
    };
    return { ...survey, project: { ...survey.project, brief } };
  }
}

export const tokenReporter: Provider<TokenReporter> = provide(TokenReporter, [
  project,
  settings,
  files,
  schemas,
  sessionCatalog,
  agents,
  wordTools,
  fullBrief,
]);
