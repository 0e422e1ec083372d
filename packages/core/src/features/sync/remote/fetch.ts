import { inParallel, type OnProgress } from "../../../base/parallel.ts";
import type { Encoded } from "../../../model/commits/codec.ts";
import { generationOf, oldestFirst } from "../../../model/commits/commit.ts";
import type { History } from "../history/history.ts";
import { bucketOf, type Remote } from "./remote.ts";

/** A folder that is a commit or two behind follows parents, so that its cost does not grow with the store. */
const ROUNDS_WITHOUT_LISTING = 3;
const READ_AHEAD = 256;

/** Brings commits from a remote into the local history. */
export class Fetcher {
  /** The commits that it added. */
  readonly fetched: string[] = [];
  private readonly received = new Map<string, Encoded | undefined>();
  private readonly buckets = new Map<number, string[]>();

  constructor(
    private readonly remote: Pick<Remote, "getCommit" | "objects">,
    private readonly history: History,
    private readonly onProgress: OnProgress = () => {},
  ) {}

  /** Fetches these commits and what they build on, back to a cut. What the remote cannot give stays missing. */
  async fetch(ids: string[]): Promise<void> {
    const { history, received } = this;
    const seen = new Set<string>();
    let frontier = ids;
    for (let round = 0; frontier.length > 0; round++) {
      const lacking: string[] = [];
      const queue = new Set(frontier);
      for (const id of queue) {
        const arrived = history.has(id) ? undefined : received.get(id);
        if (arrived) {
          history.add(arrived);
          this.fetched.push(id);
        }
        if (!history.has(id) && !received.has(id)) lacking.push(id);
        else if (!seen.has(id)) {
          seen.add(id);
          for (const parent of history.buildsOn(id)) queue.add(parent);
        }
      }
      frontier = lacking;
      const wanted = new Set([...lacking, ...(round < ROUNDS_WITHOUT_LISTING ? [] : await this.likelyNext(lacking))]);
      const total = received.size + wanted.size;
      await inParallel(wanted, async (id) => {
        received.set(id, await this.remote.getCommit(id));
        this.onProgress(received.size, total);
      });
    }
  }

  /** Fetches what lies behind the cuts too, as far as the remote has it. */
  async fetchAll(heads: string[]): Promise<void> {
    const gone = this.history.goneBehind(heads);
    await this.fetch([...this.history.ancestors(heads)].filter((id) => !gone.has(id)));
  }

  /** Following parents takes a round trip for each commit. Keys carry their generation, so a range can be had at once. */
  private async likelyNext(lacking: string[]): Promise<string[]> {
    const newest = lacking.toSorted(oldestFirst).at(-1);
    if (!newest) return [];
    const bucket = bucketOf(newest);
    const ids = this.buckets.get(bucket) ?? [...(await this.remote.objects(bucket)).keys()].sort(oldestFirst);
    this.buckets.set(bucket, ids);
    return ids
      .filter((id) => generationOf(id) < generationOf(newest))
      .slice(-READ_AHEAD)
      .filter((id) => !this.history.has(id) && !this.received.has(id));
  }
}
