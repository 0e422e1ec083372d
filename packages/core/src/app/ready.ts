import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Provider, provide } from "../base/container.ts";
import { filesHold } from "../base/files/observations.ts";
import { Observer, type StandIn } from "../base/files/observer.ts";
import { makeFolder } from "../base/files/privacy.ts";
import { fingerprint, TICK_MS } from "../base/files/read.ts";
import type { Environment } from "../base/places/home.ts";
import type { Project } from "../base/places/project.ts";
import { checksOf } from "../features/brief/ready/checks.ts";
import { readyScript } from "../features/brief/ready/script.ts";
import { type StartNotes, startNotes } from "../features/brief/ready/start-notes.ts";
import { type ReadyBrief, type ReadyBriefs, readyBriefs, type StartPlace } from "../features/brief/ready/store.ts";
import { newsFile, statusFile, syncDirOf } from "../features/sync/status/last-sync.ts";
import { SPACES } from "../model/spaces.ts";
import type { HookEvent, HookProtocol } from "../ports/agent/hooks.ts";
import { approval, environment, project, settings } from "../workspace/context.ts";
import { files, type MemoryFiles } from "../workspace/memory/files.ts";
import { type Open, opener } from "../workspace/open.ts";
import { type Agents, agents } from "../workspace/plugins/agents.ts";
import { COMMAND } from "../workspace/state/background.ts";
import { isDisabled } from "../workspace/state/disabled.ts";
import { JobQueue } from "../workspace/state/queue.ts";
import { marksFolder } from "../workspace/state/session-marks.ts";
import { fullBrief } from "./brief.ts";
import { teller } from "./hooks/teller.ts";

/** Making a brief may fill a cache that it then depends on, so the first try need not hold. */
const TRIES = 3;
/** Checking more would take the shell as long as Node takes. */
const MOST_FILES = 2000;
/** They only save work, and what they are made of is observed. A brief for another worktree rewrites them. */
const MEMOS = ["settings", "cache/gone", "cache/merged", "cache/readings", "cache/shorthand"];
/** A library finds the cpr home by these, and takes them from the process. */
const HOME_VARIABLES = ["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"];

/** Leaves the next brief ready, wherever the latest sessions started. */
export class BriefPreparer {
  constructor(
    private readonly project: Project,
    private readonly env: Environment,
    private readonly files: MemoryFiles,
    private readonly open: Open,
    private readonly agents: Agents,
    private readonly store: ReadyBriefs,
    private readonly notes: StartNotes,
  ) {}

  async prepare(): Promise<void> {
    this.store.sweep();
    makeFolder(marksFolder(this.project.stateDir));
    for (const place of this.store.outdated()) {
      this.store.remove(place);
      const protocol = (await this.agents.get(place.agent)).agent.hooks;
      const ready = protocol && existsSync(place.folder) && (await this.observed(place, protocol));
      if (!ready) continue;
      this.store.save(place, ready, this.script(place, protocol, ready));
      // What `stat` said must be of the files that were read, and a purge may have come in between.
      if (!filesHold(ready.seen)) this.store.remove(place);
    }
  }

  private async observed(place: StartPlace, protocol: HookProtocol): Promise<ReadyBrief | undefined> {
    const syncDirs = SPACES.map((space) => syncDirOf(this.files, space));
    const memos = MEMOS.map((name) => join(this.project.stateDir, `${name}.json`));
    const standIns = new Map([
      ...syncDirs.map((dir): StandIn => [statusFile(dir), newsFile(dir)]),
      ...memos.map((path): StandIn => [path, null]),
    ]);
    for (let tries = 0; tries < TRIES; tries++) {
      await sleep(TICK_MS + 5);
      const before = memos.map(fingerprint).join();
      const found = await new Observer(standIns).observe(this.env, (env) => this.compose(place, protocol, env));
      // The shell would ask git all that went into a memo. The next try only reads it.
      if (!found || (tries === 0 && memos.map(fingerprint).join() !== before)) continue;
      const { result, seen } = found;
      if (!result) return undefined;
      // Only cpr sets this one, and a hook always does.
      delete seen.variables.CPR_UNATTENDED;
      if (Object.keys(seen.read).length <= MOST_FILES) return { ...result, seen };
    }
    return undefined;
  }

  /** The project is opened afresh, so that finding it, its settings and its approval are observed too. */
  private async compose(
    { folder }: StartPlace,
    room: HookProtocol,
    env: Environment,
  ): Promise<Omit<ReadyBrief, "seen"> | undefined> {
    for (const name of HOME_VARIABLES) void env[name];
    for (const path of [COMMAND, import.meta.filename, process.execPath]) fingerprint(path);
    const workspace = await this.open(folder, env);
    const isOurs = workspace.get(project).stateDir === this.project.stateDir && workspace.get(approval).approved;
    // A worktree may have a .cprrc of its own.
    if (!isOurs || isDisabled(env) || workspace.get(settings).plugins.length > 0) return undefined;
    const full = workspace.get(fullBrief);
    if (full.hasPassingNews()) return undefined;
    const options = { cwd: folder, room, delivered: false };
    return { ...(await workspace.get(teller).tell(options)), notFor: full.sessionsListed(options) };
  }

  private script({ folder }: StartPlace, protocol: HookProtocol, ready: ReadyBrief): string | undefined {
    const start = protocol.shellStart;
    const checks =
      start && ready.text && !folder.includes("\n") && process.platform !== "win32" && checksOf(ready.seen);
    if (!checks) return undefined;
    const session = { sessionId: "", transcript: undefined, cwd: folder, installedBy: "" };
    const event: HookEvent = { type: "session-start", source: "new", ...session };
    const [reply, queue] = [protocol.reply(event, ready.text), new JobQueue(this.project.stateDir).folder];
    return readyScript({ folder, command: COMMAND, start, ready, reply, checks, notes: this.notes, queue });
  }
}

export const briefPreparer: Provider<BriefPreparer> = provide(BriefPreparer, [
  project,
  environment,
  files,
  opener,
  agents,
  readyBriefs,
  startNotes,
]);
