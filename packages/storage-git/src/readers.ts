import { CprError } from "@cpr-memory/core/kit";
import type { Cache } from "./cache.ts";
import type { Setting } from "./environment.ts";
import { gitSaid } from "./errors.ts";
import { type Git, GitFailure, isFailure } from "./git.ts";
import type { Host, Ref } from "./host.ts";
import { type Location, locate, mayBeSame } from "./location.ts";
import { placesOf } from "./origin.ts";

/** How long to wait for a web address that is known to exist, and for one that is a guess. */
const PROBE_MS = { known: 15_000, guessed: 5000 };
/** The way to a host, without anything that says who is asking. */
const ROUTE = String.raw`^http\.(.*\.)?(proxy|proxyauthmethod|proxysslcainfo|sslcainfo|sslcapath|sslbackend|sslverify|schannel.*)$`;
const TURNED_AWAY = /could not read Username|Authentication failed|error: 40[1-7]|not found|not valid|redirect/;
/** These serve every repository on the web too, so there a failed look proves nothing. */
const PUBLIC_HOSTS = ["github.com", "gitlab.com", "bitbucket.org", "codeberg.org"];

export interface Projects {
  /** The one that is open first, then all others on this machine. */
  roots: string[];
  /** The origin of the one that is open, if it has one and may be asked. */
  origin(): Promise<Host | undefined>;
}

const branchesOf = (refs: Ref[]): string[] =>
  refs.flatMap(({ id, name }) => (/^refs\/(?:heads|tags)\//.test(name) ? id : []));

/** Finds out who else can read a repository. */
export class Readers {
  constructor(
    private readonly cache: Cache,
    private readonly host: Host,
    private readonly projects: Projects,
  ) {}

  /** Asks for the repository as a stranger would. One that is reached by ssh is looked for on the web. */
  async includeAnyone(): Promise<boolean> {
    const location = await this.location();
    const { transport, path, shown } = location;
    if (transport === "git") return true;
    if (!["http", "https", "ssh"].includes(transport)) return false;
    const host = transport === "ssh" ? await this.webHost(location.host) : undefined;
    const url = host ? `https://${host}/${path.replace(/^\/+/, "")}` : shown;
    const silent = `${url} does not answer`;
    if (this.cache.hasNoted(silent)) return false;
    const isKnown = !host || PUBLIC_HOSTS.includes(host);
    const signal = AbortSignal.timeout(PROBE_MS[isKnown ? "known" : "guessed"]);
    try {
      await (await this.stranger()).run(["ls-remote", "--", url, "HEAD"], { signal });
      return true;
    } catch (error) {
      if (!(error instanceof GitFailure) && !signal.aborted) throw error;
      if (isFailure(error, TURNED_AWAY)) return false;
      if (isKnown) {
        const why = signal.aborted ? silent : gitSaid(error, location);
        throw new CprError(`it is not known whether anyone can read it, so nothing was sent unencrypted: ${why}`);
      }
      // A firewall would make every sync wait.
      if (signal.aborted) this.cache.note(silent);
      return false;
    }
  }

  /** Whether this is a project's own repository, or a remote of one. Where names differ, a shared commit tells. */
  async includeProject(): Promise<boolean> {
    const { git } = this.cache;
    const [location, [root, ...others]] = [await this.location(), this.projects.roots];
    const places = root ? await placesOf(git, root) : [];
    if (places.some((place) => mayBeSame(place, location))) return true;
    const apart = JSON.stringify(["apart from", ...places.map(({ shown }) => shown), ...others]);
    if (this.cache.hasNoted(apart)) return false;
    for (const other of others) if ((await placesOf(git, other)).some((each) => mayBeSame(each, location))) return true;
    const branches = branchesOf(await this.host.refs());
    if (root && branches.length > 0) {
      const known = (await git.in(root).ask(["for-each-ref", "--format=%(objectname)"])) ?? "";
      if (branches.some((id) => known.includes(id))) return true;
      // The clone may be behind on every branch. An origin that cannot be reached is not this repository.
      const refs = await (await this.projects.origin())?.refs().catch(() => []);
      const theirs = new Set(branchesOf(refs ?? []));
      if (branches.some((id) => theirs.has(id))) return true;
    }
    this.cache.note(apart);
    return false;
  }

  private async location(): Promise<Location> {
    return locate(await this.host.address(), this.cache.git.cwd);
  }

  /** `alias` may be a name in the user's ssh config, or a host that serves only ssh for another. */
  private async webHost(alias: string): Promise<string> {
    const { git } = this.host;
    const configured = (await git.settings(String.raw`^core\.sshcommand$`)).at(-1)?.[1];
    const ssh = git.env.GIT_SSH_COMMAND ?? configured ?? (git.env.GIT_SSH ? '"$GIT_SSH"' : "ssh");
    // An alias runs it in git's own shell, as a fetch does. With -G it connects to nothing.
    const resolve = git.with([["alias.cpr-ssh", `!${ssh} -G`]]);
    const config = /^\w/.test(alias) ? await resolve.ask(["cpr-ssh", alias]) : undefined;
    const name = /^hostname ([\w.-]+)\r?$/m.exec(config ?? "")?.[1] ?? alias;
    return name.toLowerCase().replace(/^(?:alt)?ssh\.(?=.*\.)/, "");
  }

  /** Git with no credential helper, header, cookie, client certificate or `.netrc`. */
  private async stranger(): Promise<Git> {
    const { git } = this.host;
    const route: Setting[] = await git.settings(ROUTE);
    const kept = Object.entries(git.env).filter(([name]) => !/^(?:GIT_CONFIG|GIT_SSL_(?:CERT|KEY)|NETRC$)/.test(name));
    const nowhere = this.cache.git.env.GIT_DIR;
    const homes = { HOME: nowhere, USERPROFILE: nowhere, XDG_CONFIG_HOME: nowhere, GIT_CONFIG_NOSYSTEM: "1" };
    return git.with([...route, ["http.emptyAuth", "false"]], { ...Object.fromEntries(kept), ...homes });
  }
}
