import { basename } from "node:path";
import { noticePart } from "../features/brief/news-parts.ts";
import type { ReportContents } from "../features/report/contents.ts";
import { costsOf } from "../features/report/costs.ts";
import { ReportGatherer } from "../features/report/gatherer.ts";
import { SharedFiles } from "../features/report/shared-files.ts";
import { clock, environment, home, project, settings } from "../workspace/context.ts";
import { schemas } from "../workspace/memory/documents.ts";
import { events } from "../workspace/memory/event-log.ts";
import { files } from "../workspace/memory/files.ts";
import { newReader } from "../workspace/memory/reader.ts";
import { sessionCatalog } from "../workspace/memory/session-catalog.ts";
import { opener, type Workspace } from "../workspace/open.ts";
import { briefParts, render, TITLE } from "./brief.ts";
import { tokenizerOf, tokenReport } from "./tokens.ts";

/** A new workspace, since services that were already made hold the files of all spaces. */
async function sharedOnly({ use }: Workspace): Promise<Workspace> {
  const workspace = await use(opener)(use(project).root, use(environment));
  return workspace.set(files, new SharedFiles(use(project), use(home)));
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
  const sources = workspace.get(newReader)();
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
