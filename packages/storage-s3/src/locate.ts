import { S3Client } from "@aws-sdk/client-s3";
import type { Environment } from "@cpr-memory/core";
import { type Address, checkEndpoint } from "./address.ts";
import { ambientRegion, isOrdinary } from "./client.ts";

/** The URL with the server that AWS's variables and the profile choose. Undefined if it names its own. */
export async function locate(url: URL, address: Address, env: Environment): Promise<URL | undefined> {
  if (address.endpoint) return undefined;
  const endpoint =
    env.AWS_IGNORE_CONFIGURED_ENDPOINT_URLS === "true"
      ? undefined
      : checkEndpoint(
          env.AWS_ENDPOINT_URL_S3 ||
            env.AWS_ENDPOINT_URL ||
            (await new S3Client().config.serviceConfiguredEndpoint?.()),
        );
  const region = endpoint || address.region ? undefined : await ambientRegion(address);
  const option = endpoint ? `endpoint=${endpoint}` : region && !isOrdinary(region) && `region=${region}`;
  const located = new URL(url);
  if (option) located.search += `${url.search && "&"}${option.replace(/[%&#+]/g, encodeURIComponent)}`;
  return located;
}
