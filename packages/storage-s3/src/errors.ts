import { codeOf, explainNetwork, isConnectionLost, messageOf, without } from "@cpr-memory/core/kit";
import type { Address } from "./address.ts";
import { type HttpProxy, ProxyError, viaNotice } from "./proxy.ts";
import { SignInError } from "./sign-in.ts";

export const NOT_S3 =
  "what answers there is not S3. Check the endpoint's address and port, and any network sign-in page.";

interface SdkError extends Error {
  /** S3's error code. Only an answer from S3 has one. */
  Code?: string;
  $metadata?: { httpStatusCode?: number; clockSkewCorrected?: boolean };
}

/** Only S3's own word counts: a missing bucket, a proxy and a wrong endpoint answer 404 too. */
export function isAbsent(error: unknown): boolean {
  return (error as SdkError).Code === "NoSuchKey";
}

export function isReply(error: unknown): boolean {
  return (error as SdkError).Code !== undefined;
}

/** An answer that another try would not change. */
export function isRefusal(error: unknown): boolean {
  return isReply(error) && !mayPass(error);
}

export function mayPass(error: unknown): boolean {
  if (error instanceof ProxyError) return error.mayPass;
  const { Code, $metadata } = error as SdkError;
  return (
    isConnectionLost(error) ||
    [408, 429, 500, 502, 503, 504].includes($metadata?.httpStatusCode ?? 0) ||
    ["RequestTimeout", "OperationAborted", "BadDigest"].includes(Code ?? "") ||
    $metadata?.clockSkewCorrected === true
  );
}

export function explain(error: unknown, address: Address, proxy: HttpProxy | undefined): string {
  if (error instanceof SignInError || error instanceof ProxyError) return error.message;
  return causeOf(error, address) + (isReply(error) ? "" : viaNotice(proxy));
}

function causeOf(error: unknown, { bucket, credentials }: Address): string {
  const { Code, $metadata } = error as SdkError;
  const status = $metadata?.httpStatusCode;
  const secrets = [credentials?.secretAccessKey, credentials?.sessionToken, credentials?.accessKeyId];
  const said = without(secrets, messageOf(error).split("\n")[0] ?? "").replace(/\.$/, "");
  switch (Code) {
    case "NoSuchBucket":
      return `the bucket ${bucket} does not exist. Check its name, or create it.`;
    case "InvalidAccessKeyId":
    case "SignatureDoesNotMatch":
    case "InvalidToken":
    case "InvalidTokenId":
    case "Unauthorized":
      return `it refused the credentials (${Code}). Check the access key and the secret key.`;
    case "ExpiredToken":
    case "TokenRefreshRequired":
      return "the credentials have expired. Sign in again.";
    case "AccessDenied":
      return "access was denied. The credentials need s3:ListBucket, s3:GetObject, s3:PutObject and s3:DeleteObject.";
    case "RequestTimeTooSkewed":
      return "this machine's clock is too far from the server's. Set the clock.";
    case "PermanentRedirect":
    case "AuthorizationHeaderMalformed":
    case "InvalidRegion":
      return `the region is wrong (${said}). Set ?region= in the URL.`;
  }
  if (Code) return `${said} (${Code}).`;
  if (isConnectionLost(error)) return "the connection was lost. Check your network, and the endpoint's http or https.";
  if (status === 401 || status === 403)
    return `access was denied (HTTP ${status}). Check the endpoint and the credentials.`;
  if (status && (status >= 500 || status === 429)) return `it is unavailable (HTTP ${status}). Try again later.`;
  return explainNetwork(error) ?? (status || String(codeOf(error)).startsWith("HPE_") ? NOT_S3 : `${said}.`);
}
