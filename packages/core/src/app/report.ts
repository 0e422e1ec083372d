import { basename } from "node:path";
import { type Provider, provide } from "../base/container.ts";
import type { Project } from "../base/places/project.ts";
import type { Clock } from "../base/time.ts";
import { noticePart } from "../features/brief/news-parts.ts";
import type { ReportContents } from "../features/report/contents.ts";
import { costsOf } from "../features/report/costs.ts";
import { newGatherer, type ReportGatherer } from "../features/report/gatherer.ts";
import type { SchemaRegistry } from "../model/documents/registry.ts";
import type { Settings } from "../model/settings.ts";
import { clock, project, settings } from "../workspace/context.ts";
import { schemas } from "../workspace/memory/documents.ts";
import { files, type MemoryFiles } from "../workspace/memory/files.ts";
import { type Lessons, lessons } from "../workspace/memory/lessons.ts";
import { type WordTools, wordTools } from "../workspace/plugins/word-tools.ts";
import { type FullBrief, fullBrief, TITLE } from "./brief.ts";
import { type TokenReporter, tokenReporter } from "./token-report.ts";

/** What the HTML report shows. To leave out private memory, make it in a workspace whose files are `sharedOnly`. */
export class MemoryReport {
  constructor(
    private readonly newGatherer: () => ReportGatherer,
    private readonly brief: FullBrief,
    private readonly tokens: TokenReporter,
    private readonly words: WordTools,
    private readonly project: Project,
    private readonly settings: Settings,
    private readonly files: MemoryFiles,
    private readonly schemas: SchemaRegistry,
    private readonly clock: Clock,
    private readonly lessons: Lessons,
  ) {}

  async contents(withPrivate: boolean): Promise<ReportContents> {
    const gatherer = this.newGatherer();
    const text = await this.briefText(withPrivate);
    const tokenizer = await this.words.tokenizer();
    // The page shows no saving, so nothing needs to be put into shorthand.
    const { report } = await this.tokens.report({ tier: "T0" });
    return {
      project: basename(this.project.mainRoot),
      made: this.clock(),
      withPrivate,
      brief: { text, tokens: tokenizer.count(text), budget: this.settings.resume.budget },
      tasks: await gatherer.tasks(),
      decisions: await gatherer.decisions(),
      lessons: (withPrivate ? await this.lessons.ranked() : []).map(({ lesson, repeated }) => ({
        ...lesson,
        sessions: new Set([lesson, ...repeated].map(({ session }) => session)).size,
      })),
      timeline: await gatherer.timeline(),
      conflicts: await gatherer.conflicts(),
      encoding: report.encoding,
      tiers: costsOf(report, this.files, this.schemas, withPrivate),
      problems: [...new Set(gatherer.sources.problems)],
    };
  }

  private async briefText(withPrivate: boolean): Promise<string> {
    const parts = await this.brief.parts({});
    // Notices are about this machine, and a hook's failure may quote a private file.
    const shown = withPrivate ? parts : parts.filter(({ heading }) => heading !== noticePart([]).heading);
    return (await this.brief.render(TITLE, shown, {})).text;
  }
}

export const memoryReport: Provider<MemoryReport> = provide(MemoryReport, [
  newGatherer,
  fullBrief,
  tokenReporter,
  wordTools,
  project,
  settings,
  files,
  schemas,
  clock,
  lessons,
]);
