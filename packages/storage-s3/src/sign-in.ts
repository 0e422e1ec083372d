import { defaultProvider } from "@aws-sdk/credential-provider-node";
import type { Environment } from "@cpr-memory/core";
import { explainNetwork, messageOf } from "@cpr-memory/core/kit";
import { CredentialProcess } from "./credential-process.ts";
import { QUIET } from "./quiet.ts";
import { Transport } from "./transport.ts";

export type Credentials = Awaited<ReturnType<ReturnType<typeof defaultProvider>>>;

export interface SignIn {
  profile: string | undefined;
  /** Chooses the STS server, unless the profile has a region. */
  region: () => Promise<string>;
  env: Environment;
  limitMs: number;
}

/** A failure to get credentials, whose message is ready to be shown. The remote has no part in it. */
export class SignInError extends Error {}

const TRY_IT = "Run it by hand to see why.";

/** Goes through the AWS credential chain once. Whatever happens, nothing is left running afterwards. */
export function signIn({ profile, region, env, limitMs }: SignIn, signal: AbortSignal): Promise<Credentials> {
  const over = new AbortController();
  // The SDK's clients for STS and SSO have to go through the proxy too.
  const requestHandler = new Transport(env);
  const program = `the credential_process of the profile ${profile ?? "default"}`;
  let timer: NodeJS.Timeout;
  return new Promise<Credentials>((resolve, reject) => {
    const fail = (message: string): void => reject(new SignInError(message));
    const unusable = (how: string): void => fail(`no usable credentials were found: ${program} ${how}. ${TRY_IT}`);
    const helper = new CredentialProcess(over.signal, Boolean(env.CPR_UNATTENDED), unusable);
    const late = (): void =>
      fail(
        helper.state === "running"
          ? `${program} did not finish in ${limitMs / 1000} s. If it waits for you, unlock it and run \`cpr sync\`.`
          : `getting credentials took over ${limitMs / 1000} s. Check that the profile's sign-in service can be reached.`,
      );
    timer = setTimeout(late, limitMs);
    signal.addEventListener("abort", () => fail("the connection is closed."));
    const chain = defaultProvider({ profile, ignoreCache: true, logger: QUIET, clientConfig: { requestHandler } });
    helper
      .serve(() => chain({ callerClientConfig: { profile, region, requestHandler, logger: QUIET } }))
      .then(resolve, (error: Error) => {
        const said = (messageOf(error).split("\n")[0] ?? "").replace(/\.$/, "");
        if (!/^(Credentials|Token)ProviderError$/.test(error.name))
          fail(`signing in to AWS failed: ${explainNetwork(error) ?? `${said}.`}`);
        else if (helper.state === "done") unusable("printed none that are valid");
        else
          fail(
            `no usable credentials were found (${said}). Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or sign in to a profile.`,
          );
      });
  }).finally(() => {
    clearTimeout(timer);
    over.abort();
    requestHandler.destroy();
  });
}
