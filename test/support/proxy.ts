import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { Remote } from "./servers.ts";

/** Calls `found` for each request in a stream of plain HTTP/1.1 or Redis commands, and skips their payloads. */
function requestCounter(found: () => void) {
  let line = "";
  let skip = 0;
  let bodyBytes = 0;
  return (chunk: Buffer) => {
    for (let at = 0; at < chunk.length; ) {
      const skipped = Math.min(skip, chunk.length - at);
      skip -= skipped;
      at += skipped;
      const end = chunk.indexOf("\n", at) + 1 || chunk.length;
      line += chunk.toString("latin1", at, end);
      at = end;
      if (!line.endsWith("\n")) return;
      if (/^\*\d+\r| HTTP\/1\.1\r/.test(line)) found();
      else if (/^\$\d+\r/.test(line)) skip = Number(line.slice(1)) + 2;
      else if (/^content-length:/i.test(line)) bodyBytes = Number(line.split(":")[1]);
      else if (line === "\r\n") [skip, bodyBytes] = [bodyBytes, 0];
      line = "";
    }
  };
}

/** A bad network between a client and a server on loopback. Settings can change at any time. */
export class TcpProxy {
  /** Added to each round trip, half in each direction. */
  delayMs = 0;
  /** For each connection and direction. */
  bytesPerSecond = Number.POSITIVE_INFINITY;
  /** Accepts connections, and passes nothing on. */
  silent = false;
  /** HTTP requests or Redis commands, AUTH included. */
  requests = 0;
  signIns = 0;
  connections = 0;
  bytesUp = 0;
  bytesDown = 0;
  port = 0;

  private readonly budget = { up: Number.POSITIVE_INFINITY, down: Number.POSITIVE_INFINITY };
  private onCut: (() => void) | undefined;
  private readonly sockets = new Set<Socket>();
  private readonly server = createServer({ noDelay: true }, (client) => this.accept(client));

  constructor(private readonly target: number) {}

  /** After `stop`, it comes back on the same port. */
  async start() {
    await once(this.server.listen(this.port, "127.0.0.1"), "listening");
    this.port = (this.server.address() as AddressInfo).port;
    return this;
  }

  /** From now on the port refuses connections. */
  async stop() {
    const closed = new Promise((done) => this.server.close(done));
    this.cut();
    await closed;
  }

  /** Breaks every open connection. */
  cut() {
    for (const socket of this.sockets) socket.destroy();
  }

  /** Breaks one connection once this many more bytes have passed. `cutAfter(0, "down")` loses a reply. */
  cutAfter(bytes: number, direction: "up" | "down", onCut?: () => void) {
    this.budget[direction] = bytes;
    this.onCut = onCut;
  }

  resetCounts() {
    Object.assign(this, { requests: 0, signIns: 0, connections: 0, bytesUp: 0, bytesDown: 0 });
  }

  private accept(client: Socket) {
    this.connections++;
    const upstream = connect({ host: "127.0.0.1", port: this.target, noDelay: true });
    this.forward(client, upstream, "up");
    this.forward(upstream, client, "down");
    client.on(
      "data",
      requestCounter(() => this.requests++),
    );
    client.once("data", (first) => {
      if (/^\*\d\r\n\$4\r\nauth\r\n/i.test(first.toString("latin1"))) this.signIns++;
    });
  }

  private forward(from: Socket, to: Socket, direction: "up" | "down") {
    let queue: Promise<unknown> = Promise.resolve();
    const later = (step: () => unknown) => {
      const due = performance.now() + this.delayMs / 2;
      queue = queue.then(() => due > performance.now() && sleep(Math.ceil(due - performance.now()))).then(step);
    };
    this.sockets.add(from);
    from.on("error", () => {});
    from.on("close", () => {
      this.sockets.delete(from);
      later(() => to.destroySoon());
    });
    from.on("data", (chunk: Buffer) => {
      if (this.silent) return;
      const passed = chunk.subarray(0, Math.min(chunk.length, this.budget[direction]));
      this.budget[direction] -= passed.length;
      this[direction === "up" ? "bytesUp" : "bytesDown"] += passed.length;
      later(() => to.write(passed));
      if (passed.length < chunk.length) {
        this.budget[direction] = Number.POSITIVE_INFINITY;
        from.destroy();
        this.onCut?.();
      } else if (Number.isFinite(this.bytesPerSecond)) {
        from.pause();
        setTimeout(() => from.resume(), (1000 * chunk.length) / this.bytesPerSecond);
      }
    });
  }
}

/** The same remote, reached through a new proxy. Stop the proxy afterwards. */
export async function proxied({ url, env, servedBy, inProcess }: Remote) {
  const address = /127\.0\.0\.1:(\d+)/.exec(url);
  if (!address) throw new Error("Only a server on 127.0.0.1 can be proxied");
  const proxy = await new TcpProxy(servedBy ?? Number(address[1])).start();
  return { url: url.replace(address[0], `127.0.0.1:${proxy.port}`), env, inProcess, proxy };
}
