import type { IncomingMessage } from "node:http";
import { Readable } from "node:stream";
import { S3Client } from "@aws-sdk/client-s3";
import { piecesOf } from "@cpr-memory/core/kit";
import type { Address } from "./address.ts";
import { QUIET } from "./quiet.ts";
import type { Credentials } from "./sign-in.ts";
import type { Transport } from "./transport.ts";

const PIECE_BYTES = 32 * 1024;
/** AWS redirects from here to the bucket's region, and most other servers have none. */
const FALLBACK_REGION = "us-east-1";

export interface Wiring {
  transport: Transport;
  /** For an address that has none of its own. It is asked for each request. */
  credentials(): Promise<Credentials>;
  moved(): void;
}

export function createClient(address: Address, { transport, credentials, moved }: Wiring): S3Client {
  // The SDK is pinned to a release that supports Node 20, so its notice about later ones is of no use to a user.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = "true";
  const client = new S3Client({
    endpoint: address.endpoint,
    // No variable or profile may choose another server. With an endpoint, the SDK refuses to work under the other two.
    ignoreConfiguredEndpointUrls: true,
    ...(address.endpoint && { useFipsEndpoint: false, useDualstackEndpoint: false }),
    forcePathStyle: address.pathStyle,
    region: regionOf(address),
    followRegionRedirects: true,
    profile: address.profile,
    // Unless it is marked, the SDK would keep what it gives, and ask again by rules of its own.
    credentials: address.credentials ?? Object.assign(credentials, { memoized: true }),
    // Many compatible servers reject the CRC32 headers that the SDK adds by default. Uploads carry Content-MD5.
    requestChecksumCalculation: "WHEN_REQUIRED",
    responseChecksumValidation: "WHEN_REQUIRED",
    expectContinueHeader: false,
    // The SDK's back-off cannot be aborted, and it does not retry a download that breaks off.
    maxAttempts: 1,
    requestHandler: transport,
    logger: QUIET,
  });
  reportProgress(client, moved);
  return client;
}

/** The region that the variables or the profile give. */
export async function ambientRegion({ regionVariable, endpoint, profile }: Address): Promise<string> {
  // The SDK would go on to the default profile and to instance metadata, which are slow to ask and describe AWS.
  if (regionVariable || (endpoint && !profile)) return regionVariable ?? FALLBACK_REGION;
  return new S3Client({ profile }).config.region().catch(() => FALLBACK_REGION);
}

/** The ordinary regions share their buckets. In China, GovCloud and the like, the same name is another bucket. */
export function isOrdinary(region: string): boolean {
  return /^(?!cn-)[a-z]{2}-[a-z]+-\d+$/.test(region);
}

function regionOf(address: Address): string | (() => Promise<string>) {
  if (address.region) return address.region;
  let region: Promise<string> | undefined;
  return () => {
    region ??= ambientRegion(address).then((name) => (address.endpoint || isOrdinary(name) ? name : FALLBACK_REGION));
    return region;
  };
}

/** Sits next to the socket, after signing, so that the body is still signed as a whole. */
function reportProgress(client: S3Client, moved: () => void): void {
  function* watched(body: Uint8Array): Generator<Buffer> {
    for (const piece of piecesOf(body, PIECE_BYTES)) {
      yield piece;
      moved();
    }
  }
  client.middlewareStack.add(
    (next) => async (args) => {
      const request = args.request as { body?: unknown };
      if (request.body instanceof Uint8Array && request.body.length > PIECE_BYTES) {
        request.body = Readable.from(watched(request.body), { objectMode: false });
      }
      const result = await next(args);
      const { body } = result.response as { body: IncomingMessage };
      const { socket } = body;
      moved();
      socket?.on("data", moved);
      body.once("close", () => socket?.off("data", moved));
      return result;
    },
    { step: "deserialize", priority: "low", name: "reportProgress" },
  );
}
