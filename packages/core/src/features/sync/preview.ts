import { decodeCommit, decodeOpening, type Encoded } from "../../model/commits/codec.ts";
import type { SchemaRegistry } from "../../model/documents/registry.ts";
import type { SyncFolder } from "./folder/folder.ts";
import type { Update } from "./folder/journal.ts";
import { isSyncable } from "./folder/paths.ts";
import { loadState } from "./folder/state.ts";
import { Contents, isStorable } from "./history/contents.ts";
import { History } from "./history/history.ts";
import { Ledger } from "./history/ledger.ts";
import { CommitStore } from "./history/store.ts";
import { Fetcher } from "./remote/fetch.ts";
import type { Remote } from "./remote/remote.ts";

/** How many parts of a commit to try. Mostly one is enough, but a cut's own record comes first, and may be long. */
const PARTS = [1, 8];
/** Fewer changes than this are all pulled within moments. */
const LARGE = 500;

/** L1 and L2 as of one head, from the opening of each commit. A large first pull writes them before it fetches the rest. */
export class Preview {
  /** Whether the whole pull will take long. */
  isLarge = false;
  private readonly history: History;
  private readonly whole = new Map<string, Encoded>();
  private changes = 0;

  constructor(
    private readonly folder: SyncFolder,
    private readonly schemas: SchemaRegistry,
    private readonly head: string,
  ) {
    this.history = new History(new CommitStore(folder.dir, true));
  }

  /** The commits that came whole, which the pull need not fetch again. */
  get commits(): Encoded[] {
    return [...this.history.closure([this.head])].flatMap((id) => this.whole.get(id) ?? []);
  }

  async fetch(remote: Remote): Promise<void> {
    const source = { objects: remote.objects.bind(remote), getCommit: (id: string) => this.briefedPart(remote, id) };
    await new Fetcher(source, this.history).fetch([this.head]);
  }

  /** Writes the files that the folder lacks. Each gets its base, so that an edit made meanwhile merges as any other. */
  async write(): Promise<void> {
    const { folder, history, head } = this;
    const state = loadState(folder.dir);
    if (state.heads.length > 0 || state.preview || history.missingFor(head).length > 0) return;
    const contents = new Contents(history, folder.dir);
    const updates = [...history.treeOf(head)].flatMap(([path, base]): Update[] => {
      const isWanted = this.schemas.isBriefed(path) && isSyncable({ space: folder.space, path });
      const text = isWanted && folder.read(path) === undefined ? contents.find(base) : undefined;
      return isStorable(text) ? [{ path, expected: undefined, text, base }] : [];
    });
    if (updates.length === 0) return;
    if (folder.space === "shared") {
      const ledger = new Ledger(folder.dir, history, contents, this.schemas);
      await ledger.takeIn([head], []);
      ledger.save([]);
    }
    // The commits are not held yet.
    for (const { base } of updates) if (base) contents.save(base);
    folder.recover(state);
    await folder.apply({ ...state, preview: head }, [updates]);
  }

  private async briefedPart(remote: Remote, id: string): Promise<Encoded | undefined> {
    const isBriefed = ({ path }: { path: string }): boolean => this.schemas.isBriefed(path);
    for (const parts of PARTS) {
      const start = await remote.getParts(id, parts);
      if (!start) return undefined;
      const whole = start.isWhole ? decodeCommit(id, start.bytes) : undefined;
      const commit = start.isWhole ? whole?.commit : decodeOpening(id, start.bytes);
      if (whole) this.whole.set(id, whole);
      this.changes += commit?.changes.length ?? 0;
      this.isLarge ||= !start.isWhole || this.changes >= LARGE;
      if (start.isWhole || commit?.changes.some((change) => !isBriefed(change))) {
        return commit && { id, bytes: start.bytes, commit: { ...commit, changes: commit.changes.filter(isBriefed) } };
      }
    }
    return undefined;
  }
}
