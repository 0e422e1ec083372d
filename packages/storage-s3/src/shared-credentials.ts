import { type Credentials, type SignIn, signIn } from "./sign-in.ts";

/** Long enough for the steps of one command. A process that lives on, such as the MCP server, then asks again. */
const KEPT_MS = 60_000;
/** Credentials are renewed this long before they expire, or half-way through a shorter life. */
const MARGIN_MS = 60_000;

/** One pass through the credential chain. */
class Fetch {
  readonly result: Promise<Credentials>;
  readonly stop = new AbortController();
  arrivedAt = 0;
  renewAt: number = Number.POSITIVE_INFINITY;

  constructor(how: SignIn) {
    this.result = signIn(how, this.stop.signal).then((credentials) => {
      this.arrivedAt = Date.now();
      const life = (credentials.expiration?.getTime() ?? Number.POSITIVE_INFINITY) - this.arrivedAt;
      this.renewAt = this.arrivedAt + Math.max(life - MARGIN_MS, life / 2);
      return credentials;
    });
  }
}

const byProfile = new Map<string | undefined, { leases: Set<CredentialLease>; fetch?: Fetch }>();

export interface CredentialLease {
  get(): Promise<Credentials>;
  release(): void;
}

/**
 * A profile's credentials, fetched when first needed. All of its remotes in this process share them, since each fetch
 * may put a prompt before a person. They share a failure too, until the last of them lets go.
 */
export function leaseCredentials(how: SignIn): CredentialLease {
  const shared = byProfile.get(how.profile) ?? { leases: new Set() };
  byProfile.set(how.profile, shared);
  if (shared.leases.size === 0 && Date.now() - (shared.fetch?.arrivedAt ?? 0) > KEPT_MS) shared.fetch = undefined;
  const lease: CredentialLease = {
    async get() {
      // A request can get this far after its adapter was closed, and nothing would stop what it started.
      if (!shared.leases.has(lease)) throw new Error("The credentials were released.");
      if (!shared.fetch || Date.now() > shared.fetch.renewAt) shared.fetch = new Fetch(how);
      return shared.fetch.result;
    },
    release() {
      if (shared.leases.delete(lease) && shared.leases.size === 0) shared.fetch?.stop.abort();
    },
  };
  shared.leases.add(lease);
  return lease;
}
