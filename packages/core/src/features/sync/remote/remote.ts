import { CprError } from "../../../base/errors.ts";
import { inParallel } from "../../../base/parallel.ts";
import { decodeCommit, type Encoded, MAX_COMMIT_BYTES } from "../../../model/commits/codec.ts";
import { COMMIT_ID, FORMAT_VERSION, generationOf, oldestFirst } from "../../../model/commits/commit.ts";
import { keyIdOf, unwrap, wrap } from "../../../model/commits/envelope.ts";
import { hashOf } from "../../../model/commits/hash.ts";
import type { Key } from "../../../model/commits/key.ts";
import type { Space } from "../../../model/spaces.ts";
import type { StorageAdapter } from "../../../ports/storage/storage.ts";
import { requireUnexposed } from "./exposure.ts";

const PART_BYTES = 2 ** 20;
const WANT = "want-";

export interface Listing {
  heads: string[];
  /** Commits that some folder needs and could not get. */
  wants: string[];
  /** The id of the key that the remote is encrypted with, null for none, or undefined if it holds nothing to tell by. */
  keyId: string | null | undefined;
  hasFormat: boolean;
}

/** Where a space lies on a remote. The project's id is hashed, since it may name a client or a product. */
export function prefixOf(space: Space, project: string, isTeam: boolean): string {
  return space === "user" ? "user" : `projects/${hashOf(project)}/${isTeam ? "team" : space}`;
}

export const bucketOf = (id: string): number => Math.floor(generationOf(id) / 1000);

/** One space's part of a remote: the layout of its keys, and encryption. */
export class Remote {
  constructor(
    private readonly storage: StorageAdapter,
    private readonly prefix: string,
    /** For messages. It holds no credentials. */
    readonly name: string,
    readonly key: Key | undefined,
  ) {}

  withoutKey(): Remote {
    return new Remote(this.storage, this.prefix, this.name, undefined);
  }

  /** The writes of `work` are stored only once this resolves. On a git remote they are one push, and not one each. */
  batch<T>(work: () => Promise<T>): Promise<T> {
    return this.storage.batch ? this.storage.batch(work) : work();
  }

  async isPublic(): Promise<boolean> {
    return (await this.storage.isReadableBy?.("anyone")) ?? false;
  }

  /** Throws if what is written here could be read by people that it is not meant for. */
  requireUnexposed(): Promise<void> {
    const { name, prefix, key } = this;
    return requireUnexposed(this.storage, { name, isTeam: prefix.endsWith("/team"), isEncrypted: key !== undefined });
  }

  /** Two requests. It throws if the format is newer than this program's. */
  async list(): Promise<Listing> {
    const [format, names] = await Promise.all([this.format(), this.names("heads/")]);
    const ids = (all: string[]): string[] => [...new Set(all)].filter((name) => COMMIT_ID.test(name)).sort(oldestFirst);
    const heads = ids(names);
    const wants = ids(names.flatMap((name) => (name.startsWith(WANT) ? name.slice(WANT.length) : [])));
    if (format) return { heads, wants, keyId: format.key, hasFormat: true };
    // The format object can be evicted or arrive late, and a wrong key must not take the chance to replace it.
    for (const head of heads) {
      const stored = await this.storage.get(this.keyOf(head));
      const keyId = stored && keyIdOf(stored);
      if (keyId !== undefined) return { heads, wants, keyId, hasFormat: false };
    }
    return { heads, wants, keyId: undefined, hasFormat: false };
  }

  putFormat(): Promise<void> {
    const format = { format: FORMAT_VERSION, key: this.key?.id ?? null };
    return this.storage.put(`${this.prefix}/format`, Buffer.from(`${JSON.stringify(format)}\n`));
  }

  /** The stored objects of each commit, in one thousand generations or in all. */
  async objects(bucket?: number): Promise<Map<string, string[]>> {
    const folder = bucket === undefined ? "commits/" : `commits/${bucket}/`;
    const objects = new Map<string, string[]>();
    for (const name of await this.names(folder)) {
      // It also matches parts, and a sync client's conflict copies, which a purge has to delete.
      const id = /(?:^|\/)([1-9]\d{0,11}-[\da-f]{32})[^/]*$/.exec(name)?.[1];
      if (id) objects.set(id, [...(objects.get(id) ?? []), `${this.prefix}/${folder}${name}`]);
    }
    return objects;
  }

  deleteObjects(keys: string[]): Promise<void> {
    return this.batch(() => inParallel(keys, (key) => this.storage.delete(key)));
  }

  /** Deletes the copies and old versions that no listing shows, apart from copies of these commits. */
  async eraseExcept(kept: ReadonlySet<string>): Promise<void> {
    await this.storage.erase?.(`${this.prefix}/commits/`, (name) => {
      const id = /[1-9]\d{0,11}-[\da-f]{32}/.exec(name)?.[0];
      return id !== undefined && !kept.has(id);
    });
  }

  /** Undefined if any part is absent or damaged. */
  async getCommit(id: string): Promise<Encoded | undefined> {
    const first = await this.read(this.keyOf(id));
    const count = first && first.length >= 4 ? first.readUInt32BE() : 0;
    if (!first || count < 1 || count > MAX_COMMIT_BYTES / PART_BYTES) return undefined;
    const parts: Buffer[] = Array(count).fill(first.subarray(4));
    await inParallel([...parts.keys()].slice(1), async (index) => {
      parts[index] = (await this.read(`${this.keyOf(id)}.${index}`)) ?? Buffer.alloc(0);
    });
    return decodeCommit(id, Buffer.concat(parts));
  }

  async putCommit(id: string, bytes: Uint8Array): Promise<void> {
    const count = Math.ceil(bytes.length / PART_BYTES);
    const part = (index: number): Uint8Array => bytes.subarray(index * PART_BYTES, (index + 1) * PART_BYTES);
    const later = [...Array(count).keys()].slice(1);
    await inParallel(later, (index) => this.write(`${this.keyOf(id)}.${index}`, part(index)));
    const header = Buffer.alloc(4);
    header.writeUInt32BE(count);
    await this.write(this.keyOf(id), Buffer.concat([header, part(0)]));
  }

  mark(kind: "head" | "want", id: string): Promise<void> {
    return this.storage.put(this.markerOf(kind, id), Buffer.from("\n"));
  }

  unmark(kind: "head" | "want", id: string): Promise<void> {
    return this.storage.delete(this.markerOf(kind, id));
  }

  private async format(): Promise<{ key: string | null } | undefined> {
    const bytes = await this.storage.get(`${this.prefix}/format`);
    let stored: { format?: unknown; key?: unknown } | null;
    try {
      stored = JSON.parse(Buffer.from(bytes ?? []).toString());
    } catch {
      return undefined;
    }
    if (typeof stored?.format !== "number") return undefined;
    if (stored.format > FORMAT_VERSION) {
      throw new CprError(
        `Remote ${this.name}: it has sync format ${stored.format}, and this cpr knows format ${FORMAT_VERSION}. Update cpr. Nothing was changed.`,
      );
    }
    return { key: typeof stored.key === "string" ? stored.key : null };
  }

  private async names(folder: string): Promise<string[]> {
    const prefix = `${this.prefix}/${folder}`;
    const names: string[] = [];
    for await (const key of this.storage.list(prefix)) names.push(key.slice(prefix.length));
    return names;
  }

  private async read(name: string): Promise<Buffer | undefined> {
    const stored = await this.storage.get(name);
    return stored && stored.length < 2 * PART_BYTES ? unwrap(stored, name, this.key) : undefined;
  }

  private async write(name: string, payload: Uint8Array): Promise<void> {
    await this.requireUnexposed();
    return this.storage.put(name, wrap(payload, name, this.key));
  }

  private keyOf(id: string): string {
    return `${this.prefix}/commits/${bucketOf(id)}/${id}`;
  }

  private markerOf(kind: "head" | "want", id: string): string {
    return `${this.prefix}/heads/${kind === "want" ? WANT : ""}${id}`;
  }
}

/** Throws unless this machine's key is the remote's. `wasEncrypted` keeps a wiped remote from being refilled in clear. */
export function checkKey(remote: Remote, { keyId }: Listing, wasEncrypted: boolean, isTeam: boolean): void {
  const own = remote.key?.id ?? null;
  if (keyId === undefined ? own !== null || !wasEncrypted : keyId === own) return;
  const give = `Set ${isTeam ? "$CPR_TEAM_KEY" : "$CPR_KEY"}, or pipe the key to \`cpr key set${isTeam ? " --team" : ""}\`.`;
  const problem =
    own === null
      ? `it is encrypted, and this machine has no key for it. ${give}`
      : keyId === null
        ? "this machine has a key for it, but what it holds is not encrypted. `cpr sync --encrypt` encrypts that."
        : `it is encrypted with another key than this machine's. ${give}`;
  throw new CprError(`Remote ${remote.name}: ${problem} Nothing was changed.`);
}
