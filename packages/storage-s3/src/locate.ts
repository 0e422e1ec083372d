import type { Environment } from "@cpr-memory/core";
import { CprError } from "@cpr-memory/core/kit";
import { parseKnownFiles } from "@smithy/core/config";
import { type Address, checkEndpoint } from "./address.ts";
import { ambientRegion, isOrdinary } from "./client.ts";

type Options = Partial<Record<"endpoint" | "region" | "pathStyle", string>>;

/** The URL with the server that AWS's variables and the profile choose. Undefined if it names its own. */
export async function locate(url: URL, address: Address, env: Environment): Promise<URL | undefined> {
  if (address.endpoint) return undefined;
  const options = (await configuredServer(address, env)) ?? (await awsPartition(address));
  const located = new URL(url);
  for (const [name, value] of Object.entries(options)) {
    if (!value || url.searchParams.has(name)) continue;
    located.search += `${located.search && "&"}${name}=${value.replace(/[%&#+]/g, encodeURIComponent)}`;
  }
  return located;
}

/** In the AWS CLI's order. The SDK's own look-up knows only $AWS_PROFILE, and takes a broken profile for AWS. */
async function configuredServer(address: Address, env: Environment): Promise<Options | undefined> {
  const sections = await parseKnownFiles({ ignoreCache: true });
  const name = address.profile ?? "default";
  const profile = sections[name] ?? {};
  const ignore = env.AWS_IGNORE_CONFIGURED_ENDPOINT_URLS || profile.ignore_configured_endpoint_urls;
  if (ignore?.toLowerCase() === "true") return undefined;
  const variable = env.AWS_ENDPOINT_URL_S3 || env.AWS_ENDPOINT_URL;
  if (variable) return { endpoint: checkEndpoint(variable) };

  const unknown = (problem: string): CprError =>
    new CprError(
      `Remote ${address.name}: the AWS profile ${name} ${problem}, so its server is not known. Nothing was sent. Mend the profile, or add ?endpoint= to the URL.`,
    );
  if (!sections[name] && name !== "default") throw unknown("does not exist");
  const services = profile.services ? sections[`services.${profile.services}`] : {};
  if (!services) throw unknown(`names the section [services ${profile.services}], which does not exist`);
  const endpoint = checkEndpoint(services["s3.endpoint_url"] || profile.endpoint_url);
  if (!endpoint) return undefined;
  // These describe that server, and have to stay with it.
  const pathStyle = profile["s3.addressing_style"] === "virtual" ? "false" : undefined;
  return { endpoint, region: profile.region && (address.regionVariable ?? profile.region), pathStyle };
}

async function awsPartition(address: Address): Promise<Options> {
  const region = address.region ?? (await ambientRegion(address));
  return isOrdinary(region) ? {} : { region };
}
