import { Briefer, type BriefRequest } from "@cpr-memory/core/brief/briefer";
import type { Part } from "@cpr-memory/core/brief/part";
import { type Brief, renderBrief } from "@cpr-memory/core/brief/render";
import { BriefSessions } from "@cpr-memory/core/brief/sessions";
import { currentBranch } from "@cpr-memory/core/config/checkout";
import type { CompressionTier } from "@cpr-memory/core/config/settings";
import { counted } from "@cpr-memory/core/documents/wording";
import { estimator } from "@cpr-memory/core/tokens/estimate";
import { DEFAULT_AGENT } from "../built-in-plugins.ts";
import type { Workspace } from "../workspace.ts";
import { files, plugins, project, settings } from "./base.ts";
import { briefShorthand } from "./brief-shorthand.ts";
import { schemas } from "./documents.ts";
import { events, identity } from "./events.ts";
import { failures } from "./failures.ts";
import { memoryReader } from "./reader.ts";
import { sessionCatalog } from "./sessions.ts";
import { describeArrival, syncNotices } from "./sync-notices.ts";
import { arrivals, syncState } from "./sync-state.ts";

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
  const reader = memoryReader(workspace);
  const { reopenCommand } = await use(plugins).get("agents", DEFAULT_AGENT);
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
  const failed = workspace.use(failures).unreported(delivered);
  const last = failed.at(-1);
  const line = last && `${counted(failed.length, "hook failure")} (\`cpr status\` has more). Last: ${last.message}`;
  return [...(line ? [line] : []), ...syncNotices(syncState(workspace))];
}

async function sessionsAbout(workspace: Workspace, topic: string): Promise<BriefRequest["related"]> {
  const { use } = workspace;
  const { relatedSessions } = await import("./search.ts");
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
  const { resume, ccl } = workspace.use(settings);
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
