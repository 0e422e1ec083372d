import { isExpected } from "../../base/errors.ts";
import type { Project } from "../../base/places/project.ts";
import type { TranscriptRef, TranscriptSource } from "../../ports/agent/transcripts.ts";
import { JobQueue } from "../../workspace/state/queue.ts";
import { startsAbove } from "./from-above.ts";
import { projectFolders, rememberFolders } from "./project-folders.ts";
import type { CaptureStates } from "./state.ts";
import { TranscriptJudge } from "./transcript-judge.ts";
import { type Found, type Looks, TranscriptLedger, type Watched } from "./transcript-ledger.ts";

/** How many of an agent's latest captured transcripts every look checks for growth. */
const WATCHED = 25;
/** With more transcripts than this, a source is asked only for what it has gained. */
const LARGE = 100;
/** Up to this many unknown transcripts, judging each is quicker than loading the list of settled ones. */
const FEW = 20;
/** Some file systems keep time in steps of two seconds. */
const SLACK_MS = 2500;

export interface PendingTranscript extends TranscriptRef {
  agent: string;
}

export interface LookOptions {
  /**
   * A `quick` look passes over old sessions that were fully captured, which grow again only if they are resumed, and
   * then their own hooks capture them. So does a `patient` one, but it takes the time to judge every other.
   */
  care?: "quick" | "patient" | "thorough";
  /** A session that is going on, and is to be watched however old it is. */
  live?: PendingTranscript;
}

/** One look over every agent's transcripts. */
class Look {
  readonly pending: (PendingTranscript & { modified: number })[] = [];
  putOff = false;

  constructor(
    private readonly ledger: TranscriptLedger,
    private readonly judge: TranscriptJudge,
    private readonly searched: string[],
    private readonly options: LookOptions,
  ) {}

  /** `before` is what the last look found, unless this one is thorough. */
  at(agent: string, source: TranscriptSource, before: Found | undefined): Found {
    const quiet = source.storeStamp?.();
    if (quiet && before?.quiet === quiet) return before;
    const began = Date.now();
    const since = before?.listedAt !== undefined && before.listedAt <= began ? before.listedAt - SLACK_MS : undefined;
    const listed = source.list(this.searched, since);
    const known = new Map(before?.watched.map((each) => [each[0], each]));
    const { live } = this.options;
    const isLive = (sessionId: string): boolean => live?.agent === agent && live.sessionId === sessionId;
    const isWatched = ({ sessionId }: TranscriptRef): boolean => known.has(sessionId) || isLive(sessionId);

    const unknown = listed.filter((each) => !isWatched(each));
    const isWorthLoading = Boolean(before?.settled) && (since === undefined || unknown.length > FEW);
    const passedOver = isWorthLoading ? this.ledger.settled(agent) : new Set<string>();
    const checked = new Map<string, string>(since === undefined ? [] : [...known.values()].map(([id, at]) => [id, at]));
    if (live?.agent === agent) checked.set(live.sessionId, live.transcript);
    // Only a whole list shows which of the settled ones are gone.
    const settled = new Set(since === undefined ? [] : passedOver);
    for (const each of listed) {
      if (isWatched(each) || !passedOver.has(each.sessionId)) checked.set(each.sessionId, each.transcript);
      else settled.add(each.sessionId);
    }

    const waiting = this.pending.length;
    const { open, done } = this.check(agent, source, checked, known, settled);
    done.sort((a, b) => a[3] - b[3]);
    for (const [sessionId] of done.slice(0, -WATCHED)) settled.add(sessionId);
    const isWhole = since === undefined || isWorthLoading;
    if (isWhole && settled.size !== passedOver.size) this.ledger.settle(agent, settled);

    const count = isWhole ? settled.size : (before?.settled ?? 0);
    const listedAt = since !== undefined && listed.length === 0 ? before?.listedAt : began;
    return {
      watched: [...done.slice(-WATCHED), ...open.slice(0, LARGE)],
      settled: count,
      listedAt: count > LARGE && open.length <= LARGE ? listedAt : undefined,
      quiet: this.pending.length === waiting && !this.putOff ? quiet : undefined,
    };
  }

  /** Sorts transcripts into those with nothing left to do, and the rest. Another project's join `settled`. */
  private check(
    agent: string,
    source: TranscriptSource,
    transcripts: ReadonlyMap<string, string>,
    known: ReadonlyMap<string, Watched>,
    settled: Set<string>,
  ): Record<"open" | "done", Watched[]> {
    const [open, done]: [Watched[], Watched[]] = [[], []];
    for (const [sessionId, transcript] of transcripts) {
      const { signature, modified = 0 } = source.stat(transcript) ?? {};
      if (!signature) continue;
      const isKnown = known.get(sessionId)?.[2] === signature;
      const verdict = isKnown ? "done" : this.judge.of(source, { sessionId, transcript }, signature);
      if (verdict === "another's") settled.add(sessionId);
      else if (verdict === "done") done.push([sessionId, transcript, signature, modified]);
      else open.push([sessionId, transcript, "", modified]);
      if (verdict === "pending") this.pending.push({ agent, sessionId, transcript, modified });
      this.putOff ||= verdict === "put off";
    }
    return { open, done };
  }
}

/** Whether a look with this session as `live` would spare the next start of a session any work. */
export function isUnwatched(project: Project, { agent, sessionId }: PendingTranscript): boolean {
  const found = new TranscriptLedger(project.stateDir).read()?.agents[agent];
  return found !== undefined && found.settled > 0 && found.watched.every(([id]) => id !== sessionId);
}

/** The project's transcripts that hold something new, latest first. */
export function findPending(
  project: Project,
  sources: ReadonlyMap<string, TranscriptSource>,
  states: CaptureStates,
  options: LookOptions,
): PendingTranscript[] {
  const { care = "quick" } = options;
  const folders = projectFolders(project);
  rememberFolders(project, folders);
  // Each by name, since some agents know a folder only by its hash.
  const searched = [...new Set([...folders, ...startsAbove(project)])];
  const ledger = new TranscriptLedger(project.stateDir);
  const saved = ledger.read();
  const last = care === "thorough" ? undefined : saved;
  // A folder that has become the project's may have old transcripts, and some may have been taken for another's.
  const hasGrown = last && searched.some((folder) => !last.searched.includes(folder));
  const looks: Looks = { searched, thoroughAt: hasGrown ? 0 : (last?.thoroughAt ?? Date.now()), agents: {} };

  const look = new Look(ledger, new TranscriptJudge(project, folders, states, care === "quick"), searched, options);
  for (const [agent, source] of sources) {
    const found = last?.agents[agent];
    try {
      looks.agents[agent] = look.at(
        agent,
        source,
        found && hasGrown ? { ...found, listedAt: undefined, quiet: undefined } : found,
      );
    } catch (error) {
      // One agent's fault does not stop the capture of the others. `cpr doctor` reports it.
      if (!isExpected(error)) throw error;
    }
  }

  if (look.putOff) new JobQueue(project.stateDir).add({ type: "catch-up" });
  const hasAny = Object.values(looks.agents).some(({ watched, settled, quiet }) => watched.length + settled || quiet);
  if ((saved || hasAny) && JSON.stringify(looks) !== JSON.stringify(saved)) ledger.write(looks);
  return look.pending.sort((a, b) => b.modified - a.modified).map(({ modified, ...found }) => found);
}
