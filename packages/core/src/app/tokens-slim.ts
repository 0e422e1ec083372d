import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { importLines } from "@cpr-memory/agent-claude-code/imports";
import { isPersonal } from "@cpr-memory/agent-claude-code/instructions";
import { type Service, service } from "../base/container.ts";
import { CprError } from "../base/errors.ts";
import { isInside, pathFrom, realPath } from "../base/files/paths.ts";
import { ifPresent } from "../base/files/read.ts";
import { planSlim, type SlimPlan } from "../features/slim/plan.ts";
import type { Overrides } from "../features/slim/sections.ts";
import { Slimmer } from "../features/slim/slimmer.ts";
import type { CompressionTier } from "../model/settings.ts";
import { environment, home, project, settings } from "../workspace/context.ts";
import { readMarkdown } from "../workspace/memory/markdown-file.ts";
import type { Workspace } from "../workspace/open.ts";
import { shorthandOf, tokenizerOf } from "./tokens.ts";

export const slimmer: Service<Slimmer> = service(
  "slimmer",
  (use) => new Slimmer(use(project).root, use(home).stateDir),
);

export interface SlimOptions extends Overrides {
  tier?: CompressionTier;
  encoding?: string;
  /** From the project root. */
  dir?: string;
}

/** `file` is a real path inside the workspace's project. */
export async function slimPlan(workspace: Workspace, file: string, options: SlimOptions): Promise<SlimPlan> {
  const { use } = workspace;
  const { root } = use(project);
  const path = pathFrom(root, file);
  const text = readMarkdown(file, path);
  if (text === undefined) throw new CprError(`${path}: no such file.`);
  if (isPersonal(file, use(environment))) {
    throw new CprError(
      `${path} is yours alone, and topic files are committed with a project. \`cpr ccl\` can shorten it.`,
    );
  }
  const { dir = use(settings).slim.dir, tier, keep, move } = options;
  const folder = realPath(resolve(root, dir));
  if (!isInside(root, folder))
    throw new CprError(`The topic folder ${dir} lies outside the project. Choose one inside ${root}.`);

  const tokenizer = await tokenizerOf(workspace, options.encoding);
  return planSlim({
    path,
    text,
    dir: pathFrom(root, folder),
    taken: ifPresent(() => readdirSync(folder)) ?? [],
    keep,
    move,
    tokenizer,
    importLines: (outline) => importLines(file, outline),
    shorten: tier && (await shorthandOf(workspace, tier, tokenizer)),
  });
}
