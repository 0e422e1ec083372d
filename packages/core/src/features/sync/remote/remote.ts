import { inParallel } from "../../../base/parallel.ts";
import { decodeCommit, type Encoded, MAX_COMMIT_BYTES } from "../../../model/commits/codec.ts";
import { generationOf } from "../../../model/commits/commit.ts";
import { keyIdOf, unwrap, wrap } from "../../../model/commits/envelope.ts";
import { hashOf } from "../../../model/commits/hash.ts";
import type { Key } from "../../../model/commits/key.ts";
import { isRecord, type Standing, standingOf } from "../../../model/commits/succession.ts";
import type { Space } from "../../../model/spaces.ts";
import type { StorageAdapter } from "../../../ports/storage/storage.ts";
import { requireUnexposed } from "./exposure.ts";
import { decodeFormat, encodeFormat, type Format } from "./format.ts";
import type { KeptRecords } from "./known.ts";
import { idsOf, type Marker, type MarkerKind, markerName, markersAmong } from "./markers.ts";

export const PART_BYTES: number = 2 ** 20;
/** Stands for the id of a rotated remote's key, which is not this machine's. */
const ANOTHER_KEY = "another";

export interface Listing {
  heads: string[];
  /** Commits that some folder needs and could not get. */
  wants: string[];
  /** The id of the key that the remote is encrypted with, null for none, or undefined if it holds nothing to tell by. */
  keyId: string | null | undefined;
  /** Whether `format`, and each record of a rotation that leads to this key, is there as it should be. */
  hasFormat: boolean;
  /** Whether this machine's key came in by a rotation. */
  isRotated: boolean;
  /** The records of rotations: those on the remote, and those that this machine keeps. */
  records: string[];
  /** Undefined without a key. */
  standing: Standing | undefined;
  /** Those of every key. */
  markers: Marker[];
}

/** Where a space lies on a remote. The project's id is hashed, since it may name a client or a product. */
export function prefixOf(space: Space, project: string, isTeam: boolean): string {
  return space === "user" ? "user" : `projects/${hashOf(project)}/${isTeam ? "team" : space}`;
}

export const bucketOf = (id: string): number => Math.floor(generationOf(id) / 1000);

/** One space's part of a remote: the layout of its keys, and encryption. The layout is known once it has been listed. */
export class Remote {
  /** The key, if a rotation brought it in. Its commits then have a folder of their own, and its markers are signed. */
  private successor: Key | undefined;
  private unlisted: string[] = [];

  constructor(
    private readonly storage: StorageAdapter,
    private readonly prefix: string,
    /** For messages. It holds no credentials. */
    readonly name: string,
    readonly key: Key | undefined,
    private readonly kept?: KeptRecords,
  ) {}

  withKey(key: Key | undefined): Remote {
    return new Remote(this.storage, this.prefix, this.name, key, this.kept);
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
    const { key, prefix } = this;
    const [listed, kept] = [names.filter(isRecord), this.kept?.all() ?? []];
    const records = [...listed, ...kept];
    const standing = key && standingOf(key, records);
    const fresh = standing?.records.filter((record) => !kept.includes(record)) ?? [];
    if (fresh.length > 0) await this.kept?.add(fresh);
    this.unlisted = standing?.records.filter((record) => !listed.includes(record)) ?? [];

    const markers = markersAmong(prefix, names);
    const signed = markers.filter(({ kind, id, name }) => key && name === markerName(prefix, kind, id, key));
    const showsRotation = format?.rotated || listed.length > 0 || markers.some(({ isSigned }) => isSigned);
    // One project on the user's own remote may have a key of its own, which the rotation of the others left alone.
    const isApart = !showsRotation && format?.key && !standing?.line.has(format.key);
    this.successor = signed.length > 0 || (standing?.isSuccessor && !isApart) ? key : undefined;
    const own = this.successor ? signed : markers.filter(({ isSigned }) => !isSigned);
    const [heads, wants] = [idsOf(own, "head"), idsOf(own, "want")];
    const listing = { heads, wants, records, standing, markers, isRotated: this.successor !== undefined };
    if (this.successor) {
      return {
        ...listing,
        keyId: this.successor.id,
        hasFormat: Boolean(format?.rotated) && this.unlisted.length === 0,
      };
    }
    if (showsRotation) return { ...listing, keyId: ANOTHER_KEY, hasFormat: true };
    return { ...listing, keyId: format ? format.key : await this.keyIdAt(heads), hasFormat: format !== undefined };
  }

  /** After a rotation it also puts back the records that have gone missing. */
  putFormat(): Promise<void> {
    if (this.successor) return this.putRecords(this.unlisted);
    return this.writeFormat({ rotated: false, key: this.key?.id ?? null });
  }

  async putRecords(records: string[]): Promise<void> {
    await this.kept?.add(records);
    await this.batch(async () => {
      for (const record of records) await this.storage.put(`${this.prefix}/heads/${record}`, Buffer.from("\n"));
      await this.writeFormat({ rotated: true, key: null });
    });
  }

  /** The stored objects of each commit: this key's in one thousand generations, or those of every key in all. */
  objects(bucket?: number): Promise<Map<string, string[]>> {
    return this.objectsIn(bucket === undefined ? "commits/" : `${this.folder}${bucket}/`);
  }

  /** Whether an object lies where this key's do. */
  isOwn(name: string): boolean {
    const folder = /\/(commits\/[\da-f]{16}\/)/.exec(name)?.[1] ?? "commits/";
    return folder === this.folder;
  }

  ownObjects(): Promise<Map<string, string[]>> {
    return this.objectsIn(this.folder, (name) => this.isOwn(name));
  }

  deleteObjects(keys: string[]): Promise<void> {
    return this.batch(() => inParallel(keys, (key) => this.storage.delete(key)));
  }

  /** Deletes this key's markers and objects of these commits. */
  async drop(ids: ReadonlySet<string>): Promise<void> {
    const { heads, wants } = await this.list();
    const objects = await this.ownObjects();
    const markers = (kind: MarkerKind, listed: string[]): string[] =>
      listed.flatMap((id) => (ids.has(id) ? this.markerOf(kind, id) : []));
    await this.batch(async () => {
      await this.deleteObjects([...markers("head", heads), ...markers("want", wants)]);
      await this.deleteObjects([...ids].flatMap((id) => objects.get(id) ?? []));
    });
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
    const all = await this.getParts(id, Number.POSITIVE_INFINITY);
    return all && decodeCommit(id, all.bytes);
  }

  /** A commit's bytes, from no more than this many parts. */
  async getParts(id: string, most: number): Promise<{ bytes: Buffer; isWhole: boolean } | undefined> {
    const first = await this.read(this.keyOf(id));
    const count = first && first.length >= 4 ? first.readUInt32BE() : 0;
    if (!first || count < 1 || count > MAX_COMMIT_BYTES / PART_BYTES) return undefined;
    const parts: Buffer[] = Array(Math.min(count, most)).fill(first.subarray(4));
    await inParallel([...parts.keys()].slice(1), async (index) => {
      parts[index] = (await this.read(`${this.keyOf(id)}.${index}`)) ?? Buffer.alloc(0);
    });
    return { bytes: Buffer.concat(parts), isWhole: count <= most };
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

  mark(kind: MarkerKind, id: string): Promise<void> {
    return this.storage.put(this.markerOf(kind, id), Buffer.from("\n"));
  }

  unmark(kind: MarkerKind, id: string): Promise<void> {
    return this.storage.delete(this.markerOf(kind, id));
  }

  private get folder(): string {
    return this.successor ? `commits/${this.successor.id}/` : "commits/";
  }

  private async objectsIn(folder: string, isWanted = (_name: string) => true): Promise<Map<string, string[]>> {
    const objects = new Map<string, string[]>();
    for await (const name of this.storage.list(`${this.prefix}/${folder}`)) {
      // It also matches parts, and a sync client's conflict copies, which a purge has to delete.
      const id = /\/([1-9]\d{0,11}-[\da-f]{32})[^/]*$/.exec(name)?.[1];
      if (id && isWanted(name)) objects.set(id, [...(objects.get(id) ?? []), name]);
    }
    return objects;
  }

  /** The format object can be evicted or arrive late, and a wrong key must not take the chance to replace it. */
  private async keyIdAt(heads: string[]): Promise<string | null | undefined> {
    for (const head of heads) {
      const stored = await this.storage.get(this.keyOf(head));
      const keyId = stored && keyIdOf(stored);
      if (keyId !== undefined) return keyId;
    }
    return undefined;
  }

  private writeFormat(format: Format): Promise<void> {
    return this.storage.put(`${this.prefix}/format`, encodeFormat(format));
  }

  private async format(): Promise<Format | undefined> {
    return decodeFormat(await this.storage.get(`${this.prefix}/format`), this.name);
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
    return `${this.prefix}/${this.folder}${bucketOf(id)}/${id}`;
  }

  private markerOf(kind: MarkerKind, id: string): string {
    return markerName(this.prefix, kind, id, this.successor);
  }
}
