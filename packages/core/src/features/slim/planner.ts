import { resolve } from "node:path";
import { type Provider, provide } from "../../base/container.ts";
import { CprError } from "../../base/errors.ts";
import { isInside, pathFrom, realPath } from "../../base/files/paths.ts";
import { namesIn } from "../../base/files/read.ts";
import type { Project } from "../../base/places/project.ts";
import type { CompressionTier, Settings } from "../../model/settings.ts";
import { readMarkdown } from "../../ports/markdown-file.ts";
import { project, settings } from "../../workspace/context.ts";
import { type Agents, agents } from "../../workspace/plugins/agents.ts";
import { type WordTools, wordTools } from "../../workspace/plugins/word-tools.ts";
import { planSlim, type SlimPlan } from "./plan.ts";
import type { Overrides } from "./sections.ts";

export interface SlimOptions extends Overrides {
  tier?: CompressionTier;
  encoding?: string;
  /** From the project root. */
  dir?: string;
}

/** Gathers what `planSlim` needs from the disk, the settings and the plugins. */
export class SlimPlanner {
  constructor(
    private readonly project: Project,
    private readonly settings: Settings,
    private readonly agents: Agents,
    private readonly words: WordTools,
  ) {}

  /** `file` is a real path inside the project. */
  async plan(file: string, options: SlimOptions): Promise<SlimPlan> {
    const { root } = this.project;
    const path = pathFrom(root, file);
    const text = readMarkdown(file, path);
    if (text === undefined) throw new CprError(`${path}: no such file.`);
    const instructions = await this.agents.instructions();
    if (instructions.isPersonal(file)) {
      throw new CprError(
        `${path} is yours alone, and topic files are committed with a project. \`cpr ccl\` can shorten it.`,
      );
    }
    const { dir = this.settings.slim.dir, tier, keep, move } = options;
    const folder = realPath(resolve(root, dir));
    if (!isInside(root, folder))
      throw new CprError(`The topic folder ${dir} lies outside the project. Choose one inside ${root}.`);

    const tokenizer = await this.words.tokenizer(options.encoding);
    return planSlim({
      path,
      text,
      dir: pathFrom(root, folder),
      taken: namesIn(folder),
      keep,
      move,
      tokenizer,
      importLines: (outline) => instructions.importLines(file, outline),
      shorten: tier && (await this.words.shorthand(tier, tokenizer)),
    });
  }
}

export const slimPlanner: Provider<SlimPlanner> = provide(SlimPlanner, [project, settings, agents, wordTools]);
