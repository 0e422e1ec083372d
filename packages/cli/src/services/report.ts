import { basename } from "node:path";
import { noticePart } from "@cpr-memory/core/brief/news-parts";
import type { ReportContents } from "@cpr-memory/core/report/contents";
import { costsOf } from "@cpr-memory/core/report/costs";
import { ReportGatherer } from "@cpr-memory/core/report/gatherer";
import { SharedFiles } from "@cpr-memory/core/report/shared-files";
import { openWorkspace, type Workspace } from "../workspace.ts";
import { clock, environment, files, home, project, settings } from "./base.ts";
import { briefParts, render, TITLE } from "./brief.ts";
import { schemas } from "./documents.ts";
import { events } from "./events.ts";
import { memoryReader } from "./reader.ts";
import { sessionCatalog } from "./sessions.ts";
import { tokenizerOf, tokenReport } from "./tokens.ts";

/** A new workspace, since services that were already made hold the files of all spaces. */
async function sharedOnly({ use }: Workspace): Promise<Workspace> {
  const workspace = await openWorkspace(use(project).root, use(environment));
  return workspace.provide(files, new SharedFiles(use(project), use(home)));
}

async function briefText(workspace: Workspace, withPrivate: boolean): Promise<string> {
  const parts = await briefParts(workspace, {});
  // Notices are about this machine, and a hook's failure may quote a private file.
  const shown = withPrivate ? parts : parts.filter(({ heading }) => heading !== noticePart([]).heading);
  return (await render(workspace, TITLE, shown, {})).text;
}

export async function reportContents(whole: Workspace, withPrivate: boolean): Promise<ReportContents> {
  const workspace = withPrivate ? whole : await sharedOnly(whole);
  const { use } = workspace;
  const sources = memoryReader(workspace);
  const gatherer = new ReportGatherer(sources, use(files), use(schemas), use(sessionCatalog), use(events));
  const text = await briefText(workspace, withPrivate);
  const tokenizer = await tokenizerOf(workspace);
  // The page shows no saving, so nothing needs to be put into shorthand.
  const { report } = await tokenReport(workspace, { tier: "T0" });
  return {
    project: basename(use(project).mainRoot),
    made: use(clock)(),
    withPrivate,
    brief: { text, tokens: tokenizer.count(text), budget: use(settings).resume.budget },
    tasks: await gatherer.tasks(),
    decisions: await gatherer.decisions(),
    timeline: await gatherer.timeline(),
    conflicts: await gatherer.conflicts(),
    encoding: report.encoding,
    tiers: costsOf(report, use(files), use(schemas), withPrivate),
    problems: [...new Set(sources.problems)],
  };
}
