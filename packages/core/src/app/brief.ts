import { currentBranch } from "../base/places/checkout.ts";
import { counted } from "../base/wording.ts";
import { Briefer, type BriefRequest } from "../features/brief/briefer.ts";
import type { Part } from "../features/brief/part.ts";
import { type Brief, renderBrief } from "../features/brief/render.ts";
import { BriefSessions } from "../features/brief/sessions.ts";
import { briefShorthand } from "../features/brief/wiring-shorthand.ts";
import { describeArrival, syncNotices } from "../features/sync/wiring-notices.ts";
import { arrivals, syncState } from "../features/sync/wiring-state.ts";
import type { CompressionTier } from "../model/settings.ts";
import { estimator } from "../model/tokens/estimate.ts";
import { identity } from "../workspace/config/identity.ts";
import { plugins, project, settings } from "../workspace/context.ts";
import { schemas } from "../workspace/memory/documents.ts";
import { events } from "../workspace/memory/event-log.ts";
import { files } from "../workspace/memory/files.ts";
import { newReader } from "../workspace/memory/reader.ts";
import { sessionCatalog } from "../workspace/memory/session-catalog.ts";
import type { Workspace } from "../workspace/open.ts";
import { agents } from "../workspace/plugins/agents.ts";
import { failures } from "../workspace/state/failure-log.ts";

export interface BriefOptions extends Partial<BriefRequest> {
  /** In tokens. The default is `resume.budget`, or no limit for `full` and `views`. */
  budget?: number;
  /** In UTF-16 code units. */
  characters?: number;
  tier?: CompressionTier;
  /** Everything that is live, uncut and as written. */
  full?: boolean;
  /** Adds the sessions that are most about this. */
  topic?: string;
  /** A session is about to read it, so hook failures and arrivals need not be mentioned again. */
  delivered?: boolean;
}

const RELATED = 5;

export const TITLE = "# cpr memory: a record of earlier work on this project";

export async function briefer(workspace: Workspace): Promise<Briefer> {
  const { use } = workspace;
  const reader = workspace.get(newReader)();
  const reopenCommand = await use(agents).reopener();
  return new Briefer(
    reader,
    new BriefSessions(reader, use(identity), reopenCommand),
    use(schemas),
    use(sessionCatalog),
    use(events),
    use(identity),
  );
}

function ownNotices(workspace: Workspace, delivered: boolean): string[] {
  const failed = workspace.get(failures).unreported(delivered);
  const last = failed.at(-1);
  const line = last && `${counted(failed.length, "hook failure")} (\`cpr status\` has more). Last: ${last.message}`;
  return [...(line ? [line] : []), ...syncNotices(syncState(workspace))];
}

async function sessionsAbout(workspace: Workspace, topic: string): Promise<BriefRequest["related"]> {
  const { use } = workspace;
  const { relatedSessions } = await import("../features/search/wiring.ts");
  const sessions = (await relatedSessions(workspace, topic, RELATED)).flatMap(({ id, path }) => {
    // A match in a conversation stands for the log of the same name.
    const file = use(files).locate(path);
    const name = file?.path.match(/^raw\/([^/]+)\//)?.[1];
    const all = name && !id ? use(sessionCatalog).recent() : [];
    const listed = id ? use(sessionCatalog).find(id) : all.find((each) => each.file.path.endsWith(`/${name}.md`));
    return listed ?? (file ? { file, lastActivity: 0 } : []);
  });
  return { topic, sessions };
}

export async function briefParts(workspace: Workspace, options: BriefOptions): Promise<Part[]> {
  const { use } = workspace;
  const { full, views = [], notices = [], delivered = false } = options;
  return (await briefer(workspace)).parts({
    ...options,
    sessions: options.sessions ?? use(settings).resume.sessions,
    branch: currentBranch(use(project).checkout),
    related: options.topic ? await sessionsAbout(workspace, options.topic) : undefined,
    whole: full || views.length > 0,
    arrivals: arrivals(workspace, delivered).flatMap((arrival) => describeArrival(arrival) ?? []),
    notices: [...notices, ...ownNotices(workspace, delivered), ...use(plugins).problems],
  });
}

/** Fits parts to the budget. The estimate is used everywhere, so that a hook and `cpr resume` give the same bytes. */
export async function render(
  workspace: Workspace,
  title: string,
  parts: Part[],
  options: BriefOptions,
): Promise<Brief> {
  const { resume, ccl } = workspace.get(settings);
  const whole = options.full || Boolean(options.views?.length);
  const unlimited = Number.POSITIVE_INFINITY;
  const limits = {
    tokens: options.budget ?? (whole ? unlimited : resume.budget),
    characters: options.characters ?? unlimited,
  };
  const shorthand = await briefShorthand(workspace, options.tier ?? (whole ? "T0" : ccl.tier));
  const brief = renderBrief(title, parts, limits, { count: estimator.count, shorthand: shorthand.shorten });
  if (options.delivered) shorthand.save();
  return brief;
}

/** The brief, as `cpr resume` prints it. */
export async function composeBrief(workspace: Workspace, options: BriefOptions = {}): Promise<Brief> {
  return render(workspace, TITLE, await briefParts(workspace, options), options);
}
