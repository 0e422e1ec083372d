import { inParallel, type OnProgress } from "../../../base/parallel.ts";
import { type Key, parseKey } from "../../../model/commits/key.ts";
import { completionRecord, replacementRecord, winnerOver } from "../../../model/commits/succession.ts";
import type { Remote } from "../remote/remote.ts";

export interface RotatedSpace {
  prefix: string;
  /** It was never encrypted. */
  plain: boolean;
  /** Its heads when the old key was stopped. Noted once, so that nothing written later is carried over on a retry. */
  heads?: string[];
}

/** A rotation under way. It is saved before its first write, and every step can be repeated. */
export interface Rotation {
  from: string;
  to: string;
  spaces: RotatedSpace[];
  /** The ids of rival keys that were known when it began. The new key's holders are not warned of them again. */
  dismissed: string[];
  /** All is copied, and no other rotation came first. From here on it never gives way. */
  decided: boolean;
}

export interface RotationContext {
  open(prefix: string, key: Key | undefined): Remote;
  save(rotation: Rotation): void;
  onProgress?: OnProgress;
}

interface Move {
  space: RotatedSpace;
  source: Remote;
  target: Remote;
}

/**
 * Moves a remote's spaces from one key to the next. Commits keep their ids, so no folder's history changes, and a space
 * can be moved without having its project. docs/sync-format.md has the reasons for the order.
 */
export class RotationRun {
  private readonly old: Key;
  private readonly next: Key;
  private readonly moves: Move[];

  constructor(
    private readonly rotation: Rotation,
    private readonly context: RotationContext,
  ) {
    this.old = parseKey(rotation.from, "The old key of a rotation");
    this.next = parseKey(rotation.to, "The new key of a rotation");
    this.moves = rotation.spaces.map((space) => ({
      space,
      source: context.open(space.prefix, space.plain ? undefined : this.old),
      target: context.open(space.prefix, this.next),
    }));
  }

  /** False if it gave way to another rotation of the same key. */
  async finish(): Promise<boolean> {
    const { rotation, moves, next } = this;
    if (!rotation.decided) {
      for (const move of moves) await this.stopOldKey(move);
      let winner = await this.winner();
      if (!winner) for (const move of moves) await this.copy(move);
      winner ??= await this.winner();
      if (winner) {
        await this.giveWay(winner);
        return false;
      }
      this.context.save(Object.assign(rotation, { decided: true }));
    }
    const records = [completionRecord(next), ...rotation.dismissed.map((id) => replacementRecord(id, next.id, next))];
    for (const { target } of moves) await target.putRecords(records);
    for (const { space, source, target } of moves) {
      await target.list();
      await source.drop(new Set((await target.ownObjects()).keys()));
      // A bucket's old versions, git's history and a sync client's copies still have it in plain.
      if (space.plain) await target.eraseExcept(new Set());
    }
    return true;
  }

  private async stopOldKey({ space, source, target }: Move): Promise<void> {
    await target.putRecords([replacementRecord(this.old.id, this.next.id, this.old)]);
    const { heads } = await source.list();
    space.heads ??= heads;
    this.context.save(this.rotation);
  }

  private async winner(): Promise<string | undefined> {
    const records: string[] = [];
    for (const { target } of this.moves) records.push(...(await target.list()).records);
    return winnerOver(this.old, this.next, records);
  }

  /** A head whose commits cannot be read is carried over too: it is then asked for, as it was before. */
  private async copy({ space, source, target }: Move): Promise<void> {
    const stored = [...(await source.ownObjects()).keys()];
    const copied = await target.ownObjects();
    let done = 0;
    await target.batch(async () => {
      await inParallel(stored, async (id) => {
        const isThere = copied.has(id) && (await target.getCommit(id));
        const commit = isThere ? undefined : await source.getCommit(id);
        if (commit) await target.putCommit(id, commit.bytes);
        this.context.onProgress?.(++done, stored.length);
      });
      await inParallel(space.heads ?? [], (id) => target.mark("head", id));
    });
  }

  /** The new key is replaced in its turn, so whoever was given it is told like any holder of the old one. */
  private async giveWay(winner: string): Promise<void> {
    for (const { target } of this.moves) {
      await target.putRecords([replacementRecord(this.next.id, winner, this.next)]);
      await target.drop(new Set((await target.ownObjects()).keys()));
    }
  }
}
