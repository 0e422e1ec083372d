import { createHash } from "node:crypto";
import type { Readable } from "node:stream";
import {
  DeleteObjectCommand,
  GetBucketLifecycleConfigurationCommand,
  GetBucketVersioningCommand,
  GetObjectCommand,
  HeadObjectCommand,
  ListObjectsV2Command,
  type ListObjectsV2CommandOutput,
  ListObjectVersionsCommand,
  type ListObjectVersionsCommandOutput,
  PutObjectCommand,
  type S3Client,
} from "@aws-sdk/client-s3";
import type { Environment } from "@cpr-memory/core";
import {
  ATTENDED,
  checkKey,
  checkPrefix,
  checkSize,
  inParallel,
  isKey,
  type Patience,
  type StorageAdapter,
  StorageCalls,
  withRetries,
} from "@cpr-memory/core/kit";
import type { Address } from "./address.ts";
import { createClient } from "./client.ts";
import { lifecycleWarnings } from "./durability.ts";
import { explain, isAbsent, isRefusal, isReply, mayPass, NOT_S3 } from "./errors.ts";
import { viaNotice } from "./proxy.ts";
import { Repeats } from "./repeats.ts";
import { type CredentialLease, leaseCredentials } from "./shared-credentials.ts";
import { Transport } from "./transport.ts";
import { UploadWatch } from "./upload-watch.ts";
import { KEEPS_VERSIONS, oldVersions, type Version } from "./versions.ts";

type Request<T> = (options: { abortSignal: AbortSignal }) => Promise<T>;

export class S3Storage implements StorageAdapter {
  private readonly calls: StorageCalls;
  private readonly client: S3Client;
  private readonly uploads = new UploadWatch(() => this.page("", undefined, 1));
  private readonly repeats = new Repeats();
  private readonly credentials: CredentialLease;

  constructor(
    private readonly address: Address,
    env: Environment,
    patience: Patience = ATTENDED,
  ) {
    const transport = new Transport(env);
    const remote = {
      name: address.name,
      explain: (error: unknown) => explain(error, address, transport.proxy),
      get whenSilent() {
        return `Check the endpoint's address and your network.${viaNotice(transport.proxy)}`;
      },
      onStall: () => this.uploads.mayBeSending || this.repeats.sendAgain(),
    };
    this.calls = new StorageCalls(remote, patience);
    const region = (): Promise<string> => this.client.config.region();
    this.credentials = leaseCredentials({ profile: address.profile, region, env, limitMs: patience.signInMs });
    this.client = createClient(address, {
      transport,
      credentials: () => this.calls.aside(this.credentials.get()),
      moved: () => this.calls.moved(),
    });
  }

  async get(key: string): Promise<Uint8Array | undefined> {
    const object = this.objectAt(key);
    return this.sendUnless(isAbsent, async (options) => {
      const { Body, ContentLength = 0 } = await this.client.send(new GetObjectCommand(object), options);
      return this.download(key, Body as Readable, ContentLength);
    });
  }

  async put(key: string, bytes: Uint8Array): Promise<void> {
    checkSize(this.address.name, key, bytes.length);
    const input = { ...this.objectAt(key), Body: bytes, ContentMD5: createHash("md5").update(bytes).digest("base64") };
    const upload = this.send((options) => this.client.send(new PutObjectCommand(input), options));
    const { ETag } = await this.uploads.during(bytes.length, upload);
    // A sign-in page answers 200 to anything.
    if (!ETag) throw this.calls.failure(NOT_S3);
  }

  async *list(prefix: string): AsyncIterable<string> {
    checkPrefix(prefix);
    const seen = new Set<string>();
    // By token, never by StartAfter: SeaweedFS lists out of order.
    for (let token: string | undefined; ; ) {
      const page = await this.page(prefix, token);
      const keys = (page.Contents ?? []).map(({ Key = "" }) => Key.slice(this.address.prefix.length));
      // Consoles and mounts add objects such as `heads/` to stand for folders.
      yield* keys.filter(isKey);
      if (!page.IsTruncated) return;
      token = page.NextContinuationToken;
      if (!token || seen.has(token)) throw this.calls.failure("it cut a listing short. It must support ListObjectsV2.");
      seen.add(token);
    }
  }

  async delete(key: string): Promise<void> {
    const object = this.objectAt(key);
    // AWS deletes an absent key without complaint. Not every compatible server does.
    await this.sendUnless(isAbsent, (options) => this.client.send(new DeleteObjectCommand(object), options));
  }

  async erase(prefix: string): Promise<void> {
    checkPrefix(prefix);
    const pages = await this.versionPages(prefix);
    if (!pages && (await this.keepsVersions(prefix))) throw this.calls.failure(KEEPS_VERSIONS);
    const { versions, markers } = oldVersions(pages ?? []);
    const remove = async (version: Version): Promise<void> => {
      const command = new DeleteObjectCommand({ Bucket: this.address.bucket, ...version });
      const done = await this.sendUnless(isRefusal, (options) => this.client.send(command, options));
      if (!done) throw this.calls.failure(KEEPS_VERSIONS);
    };
    await inParallel(versions, remove);
    await inParallel(markers, remove);
  }

  async close(): Promise<void> {
    this.calls.close();
    this.credentials.release();
    this.client.destroy();
  }

  async warnings(): Promise<string[]> {
    const bucket = { Bucket: this.address.bucket };
    // The listing must work. The settings need permissions that sync does not, so a refusal there is no fault.
    const [, lifecycle] = await Promise.all([
      this.page("", undefined, 1),
      this.sendUnless(isReply, (options) =>
        this.client.send(new GetBucketLifecycleConfigurationCommand(bucket), options),
      ),
    ]);
    return lifecycleWarnings(this.address, lifecycle?.Rules ?? []);
  }

  /** Undefined if the server has no versions, or will not list them. */
  private async versionPages(prefix: string): Promise<ListObjectVersionsCommandOutput[] | undefined> {
    const pages: ListObjectVersionsCommandOutput[] = [];
    for (let last: ListObjectVersionsCommandOutput | undefined; !last || last.IsTruncated; ) {
      const from = { KeyMarker: last?.NextKeyMarker, VersionIdMarker: last?.NextVersionIdMarker };
      const input = { Bucket: this.address.bucket, Prefix: this.address.prefix + prefix, ...from };
      last = await this.sendUnless(isRefusal, (options) =>
        this.client.send(new ListObjectVersionsCommand(input), options),
      );
      if (!last) return undefined;
      if (
        last.IsTruncated &&
        last.NextKeyMarker === from.KeyMarker &&
        last.NextVersionIdMarker === from.VersionIdMarker
      )
        throw this.calls.failure("it cut a listing of versions short.");
      pages.push(last);
    }
    return pages;
  }

  /** Whoever may not read the bucket's settings can still see whether an object in or beside `prefix` has a version. */
  private async keepsVersions(prefix: string): Promise<boolean> {
    const { bucket: Bucket } = this.address;
    const settings = await this.sendUnless(isRefusal, (options) =>
      this.client.send(new GetBucketVersioningCommand({ Bucket }), options),
    );
    if (settings) return settings.Status !== undefined;
    const Key = (await this.page(prefix.replace(/[^/]+\/$/, ""), undefined, 1)).Contents?.[0]?.Key;
    if (!Key) return false;
    const { VersionId } = await this.send((options) =>
      this.client.send(new HeadObjectCommand({ Bucket, Key }), options),
    );
    return VersionId !== undefined && VersionId !== "null";
  }

  private async page(prefix: string, token?: string, limit?: number): Promise<ListObjectsV2CommandOutput> {
    const { bucket, prefix: root } = this.address;
    const input = { Bucket: bucket, Prefix: root + prefix, ContinuationToken: token, MaxKeys: limit };
    const page = await this.send((options) => this.client.send(new ListObjectsV2Command(input), options));
    // The SDK reads any well-formed page as an empty listing.
    if (page.Name === undefined && page.IsTruncated === undefined) throw this.calls.failure(NOT_S3);
    return page;
  }

  private async download(key: string, body: Readable, declaredBytes: number): Promise<Buffer> {
    try {
      checkSize(this.address.name, key, declaredBytes);
      const pieces: Buffer[] = [];
      let length = 0;
      for await (const piece of body) {
        length += piece.length;
        checkSize(this.address.name, key, length);
        pieces.push(piece);
      }
      return Buffer.concat(pieces);
    } finally {
      body.destroy();
    }
  }

  private objectAt(key: string): { Bucket: string; Key: string } {
    checkKey(key);
    return { Bucket: this.address.bucket, Key: this.address.prefix + key };
  }

  private send<T>(request: Request<T>): Promise<T> {
    const attempt = (abortSignal: AbortSignal): Promise<T> =>
      withRetries(abortSignal, mayPass, () => request({ abortSignal }));
    return this.calls.run((signal) => this.repeats.run(signal, attempt));
  }

  private sendUnless<T>(harmless: (error: unknown) => boolean, request: Request<T>): Promise<T | undefined> {
    return this.send((options) =>
      request(options).catch((error) => (harmless(error) ? undefined : Promise.reject(error))),
    );
  }
}
