import { relative, sep } from "node:path";
import { type Lazy, lazy, type Provider, provide } from "../base/container.ts";
import { isExpected, messageOf, UsageError } from "../base/errors.ts";
import { isInside, realPath } from "../base/files/paths.ts";
import { currentBranch } from "../base/places/checkout.ts";
import type { Project } from "../base/places/project.ts";
import { counted } from "../base/wording.ts";
import { type Briefer, newBriefer } from "../features/brief/briefer.ts";
import { OWN_SESSION_WITHIN } from "../features/brief/choice.ts";
import type { Part } from "../features/brief/part.ts";
import type { Brief } from "../features/brief/render.ts";
import { type BriefRenderer, briefRenderer, type RenderOptions } from "../features/brief/renderer.ts";
import type { BriefRequest } from "../features/brief/request.ts";
import type { Capture } from "../features/capture/capture.ts";
import type { LessonReader } from "../features/capture/lesson-reader.ts";
import type { MemorySearch } from "../features/search/memory-search.ts";
import { type Progress, partialNote } from "../features/search/progress.ts";
import { describeArrival, syncNotices } from "../features/sync/status/notices.ts";
import { type SyncState, syncState } from "../features/sync/status/state.ts";
import type { Settings } from "../model/settings.ts";
import { plugins, project, settings } from "../workspace/context.ts";
import { files, type MemoryFiles } from "../workspace/memory/files.ts";
import { type Lessons, lessons } from "../workspace/memory/lessons.ts";
import { type ListedSession, type SessionCatalog, sessionCatalog } from "../workspace/memory/session-catalog.ts";
import type { PluginHost } from "../workspace/plugins/host.ts";
import { type FailureLog, failures } from "../workspace/state/failure-log.ts";
import { markGoneFiles } from "./gone-files.ts";
import { unmarkMerged } from "./merged-branches.ts";

export interface BriefOptions extends Partial<BriefRequest>, Omit<RenderOptions, "whole"> {
  /** Everything that is live, uncut and as written. */
  full?: boolean;
  /** Adds the sessions that are most about this. */
  topic?: string;
  /** The id of a session to continue, or its start. */
  session?: string;
  /** Where the reader works. Sessions and lessons about that folder come first. */
  cwd?: string;
}

const RELATED = 5;
/** How long a brief waits for earlier sessions' lessons. The worker reads the rest. */
const READ_MS = 1000;
/** How long it waits for a worker that is saving the session to continue. */
const CAPTURE_MS = 2500;

export const TITLE = "# cpr memory: a record of earlier work on this project";

const isWhole = ({ full, views }: BriefOptions): boolean => Boolean(full || views?.length);

/** The brief, with what sync, search and the hooks' log have to add to it. */
export class FullBrief {
  constructor(
    private readonly newBriefer: () => Briefer,
    private readonly renderer: BriefRenderer,
    private readonly project: Project,
    private readonly settings: Settings,
    private readonly plugins: PluginHost,
    private readonly failures: FailureLog,
    private readonly files: MemoryFiles,
    private readonly catalog: SessionCatalog,
    private readonly sync: SyncState,
    private readonly lessons: Lessons,
    private readonly search: Lazy<MemorySearch>,
    private readonly lessonReader: Lazy<LessonReader>,
    private readonly capture: Lazy<Capture>,
  ) {}

  /** As `cpr resume` prints it. */
  async compose(options: BriefOptions = {}): Promise<Brief> {
    return this.render(TITLE, await this.parts(options), options);
  }

  /** Once a brief is `delivered`, hook failures and arrivals are not mentioned again. */
  async parts(options: BriefOptions): Promise<Part[]> {
    const { notices = [], delivered = false, topic } = options;
    const { branch, folder } = this.placeOf(options);
    const continued = options.session === undefined ? undefined : await this.sessionNamed(options.session);
    const failed = this.failures.unreported(delivered);
    const count = `${counted(failed.length, "hook failure")} (\`cpr status\` has more)`;
    const best = await this.lessons.best({ branch, folder });
    const unread = best.unread ? await this.readEarlier() : [];
    const noSearch = topic && (await (await this.search()).whyUnavailable());
    const about = topic && !noSearch ? await this.sessionsAbout(topic) : undefined;
    const parts = await this.newBriefer().parts({
      ...options,
      sessions: options.sessions ?? this.settings.resume.sessions,
      branch,
      folder,
      continued,
      lessons: (best.unread ? await this.lessons.best({ branch, folder }) : best).ranked,
      related: topic && about ? { topic, sessions: about.sessions } : undefined,
      whole: isWhole(options),
      arrivals: this.sync.arrivals(delivered).flatMap((arrival) => describeArrival(arrival) ?? []),
      notices: [
        ...notices,
        ...(noSearch ? [`This lacks the sessions about "${topic}". ${noSearch}`] : []),
        ...(about?.partial ? [`This may lack older sessions about "${topic}". ${partialNote(about.partial)}`] : []),
        ...unread,
        ...failed.slice(-1).map(({ message }) => `${count}. Last: ${message}`),
        ...syncNotices(this.sync.spaces()),
        ...this.plugins.problems,
      ],
    });
    unmarkMerged(parts, this.project);
    await markGoneFiles(parts, this.project);
    return parts;
  }

  /** Whether a brief would now say something that is said only once, or only for some hours. */
  hasPassingNews(): boolean {
    const { failures, sync } = this;
    const arrived = sync.arrivals(false).some((arrival) => describeArrival(arrival));
    return (
      arrived || failures.unreported(false).length > 0 || sync.spaces().some(({ restored }) => restored.length > 0)
    );
  }

  /** The ids of the sessions that a brief may list. None of them is to be told of itself as a past one. */
  sessionsListed(options: BriefOptions): string[] {
    const weighed = this.catalog.weighed({ ...this.placeOf(options), limit: this.settings.resume.sessions });
    const ids = [...weighed, ...this.catalog.recent({ limit: OWN_SESSION_WITHIN })].flatMap(
      ({ sessionId }) => sessionId ?? [],
    );
    return [...new Set(ids)];
  }

  /** A message for each file of standing entries that the brief has no room for. */
  async overflow(): Promise<string[]> {
    const parts = await this.parts({});
    const { shown } = await this.render(TITLE, parts, {});
    return parts.flatMap((part) => {
      const left = part.items.length - shown.filter((each) => each.part === part).length;
      if (!part.standing || left === 0) return [];
      return (
        `The brief has no room for ${left} of ${counted(part.items.length, ...part.noun)} (${part.more}). ` +
        "Pinned entries and rules go in first. Move some to topics, `cpr forget` them, or raise resume.budget."
      );
    });
  }

  render(title: string, parts: Part[], options: BriefOptions): Promise<Brief> {
    return this.renderer.render(title, parts, { ...options, whole: isWhole(options) });
  }

  private placeOf(options: BriefOptions): { branch: string | undefined; folder: string } {
    const { root, checkout } = this.project;
    const cwd = options.cwd ? realPath(options.cwd) : root;
    const folder = isInside(root, cwd) ? relative(root, cwd).split(sep).join("/") : "";
    return { branch: currentBranch(checkout), folder };
  }

  /** Gives lessons to sessions that were captured without. Resolves to a notice if some are left. */
  private async readEarlier(): Promise<string[]> {
    try {
      const left = await (await this.lessonReader()).catchUp(await this.lessons.unread(), READ_MS);
      return left > 0 ? [`This lacks the lessons of ${counted(left, "earlier session")}. Run \`cpr capture\`.`] : [];
    } catch (error) {
      if (!isExpected(error)) throw error;
      return [`This lacks the lessons of earlier sessions: ${messageOf(error)}`];
    }
  }

  private async sessionNamed(typed: string): Promise<ListedSession> {
    const start = typed.trim().toLowerCase();
    if (!start)
      throw new UsageError("Name a session by its id, or the start of it. `cpr resume` shows the latest ids.");
    const matches = ({ sessionId = "" }: { sessionId?: string }): boolean => sessionId.toLowerCase().startsWith(start);
    // A session that was cut off may have had no hook to save its last turn.
    const capture = await this.capture();
    for (const session of (await capture.pending()).filter(matches))
      await capture.session({ ...session, waitMs: CAPTURE_MS });
    const found = this.catalog.recent().filter(matches);
    const session = found.length === 1 ? found[0] : found.find(({ sessionId }) => sessionId?.toLowerCase() === start);
    if (session) return session;
    if (found.length === 0)
      throw new UsageError(`No session's id starts with "${typed}". \`cpr resume 20\` lists the latest.`);
    const ids = found.slice(0, 5).map(({ sessionId }) => sessionId);
    throw new UsageError(
      `The ids of ${found.length} sessions start with "${typed}". Give more of one, such as: ${ids.join(", ")}`,
    );
  }

  private async sessionsAbout(topic: string): Promise<{ sessions: ListedSession[]; partial?: Progress }> {
    const { files, catalog } = this;
    const { results, partial } = await (await this.search()).search(topic, { kinds: ["session"], limit: RELATED });
    const sessions = results.flatMap(({ id, path }) => {
      // A match in a conversation stands for the log of the same name.
      const file = files.locate(path);
      const name = file?.path.match(/^raw\/([^/]+)\//)?.[1];
      const all = name && !id ? catalog.recent() : [];
      const listed = id ? catalog.find(id) : all.find((each) => each.file.path.endsWith(`/${name}.md`));
      return listed ?? (file ? { file, lastActivity: 0 } : []);
    });
    return { sessions, partial };
  }
}

export const fullBrief: Provider<FullBrief> = provide(FullBrief, [
  newBriefer,
  briefRenderer,
  project,
  settings,
  plugins,
  failures,
  files,
  sessionCatalog,
  syncState,
  lessons,
  lazy(async () => (await import("../features/search/memory-search.ts")).memorySearch),
  lazy(async () => (await import("../features/capture/lesson-reader.ts")).lessonReader),
  lazy(async () => (await import("../features/capture/capture.ts")).capture),
]);
