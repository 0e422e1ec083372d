import type { Environment } from "@cpr-memory/core";
import { decodePart, invalidUrl, optionsOf } from "@cpr-memory/core/kit";

const FORM = "s3://bucket[/prefix][?endpoint=https://host&region=name&profile=name&pathStyle=true|false].";

export interface Address {
  /** For messages. */
  name: string;
  bucket: string;
  /** Empty, or ends in a slash. */
  prefix: string;
  endpoint: string | undefined;
  /** The URL's own. */
  region: string | undefined;
  regionVariable: string | undefined;
  profile: string | undefined;
  pathStyle: boolean;
  /** From the environment. Without them, the SDK goes through the rest of its credential chain. */
  credentials: { accessKeyId: string; secretAccessKey: string; sessionToken: string | undefined } | undefined;
}

export function parseAddress(url: URL, env: Environment): Address {
  // A secret key often holds a slash, which moves the "@" into the path.
  if (url.username || url.password || url.port) {
    throw invalidUrl(
      "holds credentials or a port: use AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or ?endpoint=",
      FORM,
    );
  }
  const options = optionsOf(url, ["endpoint", "region", "profile", "pathStyle"], FORM);
  if (!/^[\w.-]+$/.test(url.hostname)) throw invalidUrl("names no valid bucket", FORM);
  if (!/^(true|false)$/.test(options.pathStyle ?? "true")) throw invalidUrl("needs true or false for pathStyle", FORM);
  const folders = decodePart(url.pathname, FORM).split("/").filter(Boolean);
  if (folders.some((folder) => /^\.\.?$/.test(folder))) throw invalidUrl('has "." or ".." in its prefix', FORM);
  const endpoint = checkEndpoint(options.endpoint);
  const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey } = env;
  return {
    name: `s3://${[url.hostname, ...folders].join("/")}${endpoint ? ` at ${endpoint}` : ""}`,
    bucket: url.hostname,
    prefix: folders.map((folder) => `${folder}/`).join(""),
    endpoint,
    region: options.region,
    regionVariable: env.AWS_REGION || env.AWS_DEFAULT_REGION || undefined,
    profile: options.profile || env.AWS_PROFILE || undefined,
    // A server of one's own seldom has a DNS name for each bucket.
    pathStyle: options.pathStyle ? options.pathStyle === "true" : endpoint !== undefined,
    credentials:
      accessKeyId && secretAccessKey && !options.profile
        ? { accessKeyId, secretAccessKey, sessionToken: env.AWS_SESSION_TOKEN || undefined }
        : undefined,
  };
}

export function checkEndpoint(text: string | undefined): string | undefined {
  if (!text) return undefined;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw invalidUrl("needs an endpoint that starts with https:// or http://", FORM);
  if (text.includes("@") || url.search) throw invalidUrl("has an endpoint with credentials or a query in it", FORM);
  return url.href.replace(/\/$/, "");
}
