import type { Provider } from "../base/container.ts";
import { provide } from "../base/container.ts";
import { currentBranch } from "../base/places/checkout.ts";
import type { Project } from "../base/places/project.ts";
import { counted } from "../base/wording.ts";
import { type Briefer, type BriefRequest, newBriefer } from "../features/brief/briefer.ts";
import type { Part } from "../features/brief/part.ts";
import type { Brief } from "../features/brief/render.ts";
import type { RenderOptions } from "../features/brief/renderer.ts";
import { type BriefRenderer, briefRenderer } from "../features/brief/renderer.ts";
import { describeArrival, syncNotices } from "../features/sync/wiring-notices.ts";
import { arrivals, syncState } from "../features/sync/wiring-state.ts";
import type { Settings } from "../model/settings.ts";
import { plugins, project, settings } from "../workspace/context.ts";
import { files, type MemoryFiles } from "../workspace/memory/files.ts";
import type { ListedSession } from "../workspace/memory/session-catalog.ts";
import { type SessionCatalog, sessionCatalog } from "../workspace/memory/session-catalog.ts";
import type { Workspace } from "../workspace/open.ts";
import type { PluginHost } from "../workspace/plugins/host.ts";
import { type FailureLog, failures } from "../workspace/state/failure-log.ts";

export interface BriefOptions extends Partial<BriefRequest>, Omit<RenderOptions, "whole"> {
  /** Everything that is live, uncut and as written. */
  full?: boolean;
  /** Adds the sessions that are most about this. */
  topic?: string;
}

const RELATED = 5;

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
    private readonly workspace: Workspace,
  ) {}

  /** As `cpr resume` prints it. */
  async compose(options: BriefOptions = {}): Promise<Brief> {
    return this.render(TITLE, await this.parts(options), options);
  }

  /** Once a brief is `delivered`, hook failures and arrivals are not mentioned again. */
  async parts(options: BriefOptions): Promise<Part[]> {
    const { notices = [], delivered = false, topic } = options;
    const failed = this.failures.unreported(delivered);
    const count = `${counted(failed.length, "hook failure")} (\`cpr status\` has more)`;
    return this.newBriefer().parts({
      ...options,
      sessions: options.sessions ?? this.settings.resume.sessions,
      branch: currentBranch(this.project.checkout),
      related: topic ? { topic, sessions: await this.sessionsAbout(topic) } : undefined,
      whole: isWhole(options),
      arrivals: arrivals(this.workspace, delivered).flatMap((arrival) => describeArrival(arrival) ?? []),
      notices: [
        ...notices,
        ...failed.slice(-1).map(({ message }) => `${count}. Last: ${message}`),
        ...syncNotices(syncState(this.workspace)),
        ...this.plugins.problems,
      ],
    });
  }

  render(title: string, parts: Part[], options: BriefOptions): Promise<Brief> {
    return this.renderer.render(title, parts, { ...options, whole: isWhole(options) });
  }

  private async sessionsAbout(topic: string): Promise<ListedSession[]> {
    const { files, catalog } = this;
    const { relatedSessions } = await import("../features/search/wiring.ts");
    return (await relatedSessions(this.workspace, topic, RELATED)).flatMap(({ id, path }) => {
      // A match in a conversation stands for the log of the same name.
      const file = files.locate(path);
      const name = file?.path.match(/^raw\/([^/]+)\//)?.[1];
      const all = name && !id ? catalog.recent() : [];
      const listed = id ? catalog.find(id) : all.find((each) => each.file.path.endsWith(`/${name}.md`));
      return listed ?? (file ? { file, lastActivity: 0 } : []);
    });
  }
}

export const self: Provider<Workspace> = { token: Symbol("SHIM"), create: (scope) => scope }; // SHIM
export const fullBrief: Provider<FullBrief> = provide(FullBrief, [
  newBriefer,
  briefRenderer,
  project,
  settings,
  plugins,
  failures,
  files,
  sessionCatalog,
  self,
]);

export const composeBrief = (w: Workspace, o?: BriefOptions): Promise<Brief> => w.get(fullBrief).compose(o); // SHIM
export const briefParts = (w: Workspace, o: BriefOptions): Promise<Part[]> => w.get(fullBrief).parts(o); // SHIM
export const render = (w: Workspace, t: string, p: Part[], o: BriefOptions): Promise<Brief> =>
  w.get(fullBrief).render(t, p, o); // SHIM
