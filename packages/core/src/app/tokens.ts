import { listInstructions } from "@cpr-memory/agent-claude-code/instructions";
import { realPath } from "../base/files/paths.ts";
import { type CheckedReport, checksOf, type Limits } from "../features/tokens/gate.ts";
import { growthSince } from "../features/tokens/growth.ts";
import { Surveyor } from "../features/tokens/surveyor.ts";
import type { CompressionTier } from "../model/settings.ts";
import { DECISIONS, MEMORY, NOTES, PRIVATE_MEMORY, PROFILE, SCRATCHPAD, TODO } from "../model/spaces.ts";
import { measure, type Survey } from "../model/tokens/report.ts";
import type { Tokenizer } from "../model/tokens/tokenizer.ts";
import { environment, plugins, project, settings } from "../workspace/context.ts";
import { schemas } from "../workspace/memory/documents.ts";
import { files } from "../workspace/memory/files.ts";
import { sessionCatalog } from "../workspace/memory/session-catalog.ts";
import type { Workspace } from "../workspace/open.ts";
import { composeBrief } from "./brief.ts";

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

export async function tokenizerOf({ use }: Workspace, encoding?: string): Promise<Tokenizer> {
  return (await use(plugins).get("tokenizers", encoding ?? use(settings).tokens.encoding))();
}

export async function shorthandOf(
  { use }: Workspace,
  tier: CompressionTier,
  tokenizer: Tokenizer,
): Promise<(text: string) => string> {
  const compressor = await use(plugins).get("compressors", use(settings).ccl.compressor);
  return (text) => compressor.compress(text, tier, tokenizer);
}

async function wholeProject(workspace: Workspace, surveyor: Surveyor, tier: CompressionTier): Promise<Survey> {
  const { use } = workspace;
  const survey = { files: surveyor.listed(), project: { vault: surveyor.vault() } };
  if (use(files).list("shared").length + use(files).list("private").length === 0) return survey;
  const sessions = use(sessionCatalog).recent({ limit: RESTART_SESSIONS });
  const brief = {
    text: (await composeBrief(workspace, { tier })).text,
    budget: use(settings).resume.budget,
    whole: surveyor.texts([...WORKING_FILES, ...sessions.map(({ file }) => file)]),
  };
  return { ...survey, project: { ...survey.project, brief } };
}

/** Tokens by file and tier, with budgets and savings, as plain data. `problems` names what was left out. */
export async function tokenReport(
  workspace: Workspace,
  options: TokenOptions = {},
): Promise<{ report: CheckedReport; problems: string[] }> {
  const { use } = workspace;
  const { root, checkout } = use(project);
  const { files: named = [], tier = use(settings).ccl.tier, base, check } = options;
  const instructions = listInstructions(root, {
    env: use(environment),
    start: realPath(options.cwd ?? root),
    checkout,
  });
  const surveyor = new Surveyor(use(project), use(files), use(schemas), instructions.files, use(settings));
  const survey =
    named.length > 0
      ? { files: surveyor.named(options.cwd ?? root, named) }
      : await wholeProject(workspace, surveyor, tier);

  const tokenizer = await tokenizerOf(workspace, options.encoding);
  const report: CheckedReport = measure(survey, tokenizer, tier, await shorthandOf(workspace, tier, tokenizer));
  if (base !== undefined) report.growth = growthSince(root, base, survey.files, tokenizer);

  const unreadable = report.start ? instructions.problems : [];
  const outside = report.start
    ? instructions.outside.map(
        (path) =>
          `${path} lies outside this folder. Claude Code loads it only if you allow that, so it is not counted.`,
      )
    : [];
  if (!check) return { report, problems: [...unreadable, ...outside, ...surveyor.problems] };
  const checks = checksOf(report, check, { unmatched: surveyor.unmatched, unreadable });
  return {
    report: { ...report, passed: checks.every(({ passed }) => passed), checks },
    problems: [...outside, ...surveyor.problems],
  };
}
