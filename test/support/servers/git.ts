import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { createServer as createTlsServer } from "node:https";
import type { AddressInfo } from "node:net";
import { pathToFileURL } from "node:url";
import { Sandbox } from "../sandbox.ts";
import type { Remote } from "../servers.ts";

export const PASSWORD = "quince-4417";

/** Gives git the password as a user's credential helper would. */
export const SIGNED_IN = {
  GIT_CONFIG_COUNT: "1",
  GIT_CONFIG_KEY_0: "credential.helper",
  GIT_CONFIG_VALUE_0: `!f() { echo username=ana; echo password=${PASSWORD}; }; f`,
};

/** A folder of bare repositories. */
class Repositories {
  readonly box = new Sandbox();
  protected readonly env = { PATH: process.env.PATH, HOME: this.box.dir, GIT_CONFIG_NOSYSTEM: "1" };
  private count = 0;

  /** Returns the new repository's name. */
  create(...flags: string[]) {
    const name = `acme/shop-${++this.count}.git`;
    execFileSync("git", ["init", "--quiet", "--bare", "--template=", "-b", "main", ...flags, this.box.path(name)], {
      env: this.env,
    });
    // Housekeeping in the background would outlive a test.
    this.git(name, "config", "receive.autogc", "false");
    return name;
  }

  /** Runs git in a repository, given its name or any address of it. */
  git(address: string, ...args: string[]) {
    return execFileSync("git", args, { cwd: this.dirOf(address), env: this.env, encoding: "utf8", maxBuffer: 2 ** 28 });
  }

  dirOf(address: string) {
    return this.box.path(/acme\/shop-\d+\.git/.exec(address)[0]);
  }

  remote(): Remote {
    return this.at(pathToFileURL(this.box.path(this.create())).href, {});
  }

  async stop() {
    this.box.remove();
  }

  protected at(location: string, env: Remote["env"]): Remote {
    const inProcess = () => ({ ...this.env, CPR_HOME: this.box.path(`home-${++this.count}`) });
    return { url: `git+${location}`, env, inProcess };
  }
}

/** `git http-backend` behind a password, on loopback. */
class GitHost extends Repositories {
  /** The repositories that anyone may read. */
  readonly open = new Set<string>();
  /** The repositories that the password may only read. */
  readonly readOnly = new Set<string>();
  /** The repositories that throttle whoever has not signed in. */
  readonly busy = new Set<string>();
  /** Each request's method, last path part and status. */
  requests: string[] = [];
  readonly server = createServer((request, response) => this.answer(request, response));

  /** For a `.gitconfig`: makes this server the proxy for all https, where it stands for git.example.test. */
  webSettings() {
    const { box, server } = this;
    if (!box.exists("web.crt")) {
      const request = "req -x509 -newkey rsa:2048 -nodes -keyout web.key -out web.crt -subj /CN=git.example.test";
      execFileSync("openssl", request.split(" "), { cwd: box.dir, stdio: "pipe" });
      const web = createTlsServer({ key: box.read("web.key"), cert: box.read("web.crt") }, (request, response) =>
        this.answer(request, response),
      );
      server.on("connect", (_, socket) => {
        socket.write("HTTP/1.1 200 OK\r\n\r\n");
        web.emit("connection", socket);
      });
    }
    return `[http]\nproxy = ${this.urlOf("")}\nsslCAInfo = ${box.path("web.crt")}\n`;
  }

  urlOf(name: string) {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/${name}`;
  }

  override remote(): Remote {
    return this.at(this.urlOf(this.create()), SIGNED_IN);
  }

  override async stop() {
    this.server.close().closeAllConnections();
    await super.stop();
  }

  private answer(request: IncomingMessage, response: ServerResponse) {
    const { pathname, search } = new URL(request.url, "http://127.0.0.1");
    const name = /acme\/shop-\d+\.git/.exec(pathname)?.[0];
    const writes = request.url.includes("git-receive-pack");
    const signIns = request.headersDistinct.authorization ?? [];
    const isKnown = atob(signIns[0]?.replace(/^basic /i, "") ?? "").endsWith(`:${PASSWORD}`);
    const refusals = {
      400: signIns.length > 1,
      401: !isKnown && !this.busy.has(name) && (writes || !this.open.has(name)),
      403: writes && this.readOnly.has(name),
      429: !isKnown && this.busy.has(name),
    };
    const status = Number(Object.keys(refusals).find((code) => refusals[code]) ?? 200);
    this.requests.push(`${request.method} ${pathname.split("/").at(-1)} ${status}`);
    if (status !== 200) return response.writeHead(status, { "WWW-Authenticate": 'Basic realm="git"' }).end();

    const env = {
      ...this.env,
      GIT_PROJECT_ROOT: this.box.dir,
      GIT_HTTP_EXPORT_ALL: "1",
      REMOTE_USER: "ana",
      REQUEST_METHOD: request.method,
      PATH_INFO: pathname,
      QUERY_STRING: search.slice(1),
      CONTENT_TYPE: request.headers["content-type"],
      HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
      HTTP_GIT_PROTOCOL: request.headers["git-protocol"] as string,
    };
    const backend = spawn("git", ["http-backend"], { env, stdio: ["pipe", "pipe", "ignore"] });
    request.on("close", () => backend.stdin.end()).pipe(backend.stdin.on("error", () => {}));
    response.on("close", () => backend.stdout.destroy());
    let head = Buffer.alloc(0);
    backend.stdout.on("data", function readHead(chunk) {
      head = Buffer.concat([head, chunk]);
      const end = head.indexOf("\r\n\r\n");
      if (end < 0) return;
      const lines = head.toString("latin1", 0, end).split("\r\n");
      const { Status = "200", ...headers } = Object.fromEntries(lines.map((line) => line.split(": ")));
      response.writeHead(Number.parseInt(Status, 10), headers).write(head.subarray(end + 4));
      backend.stdout.off("data", readHead).pipe(response);
    });
  }
}

export async function startGitFolder() {
  return new Repositories();
}

export async function startGitHost() {
  const host = new GitHost();
  await once(host.server.listen(0, "127.0.0.1"), "listening");
  return host;
}
