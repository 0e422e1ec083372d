import { isIP } from "node:net";
import { messageOf, withRetries } from "@cpr-memory/core/kit";
import { Redis } from "ioredis";
import type { Address, Node } from "./address.ts";
import { isDisconnected, isReply, isTemporary } from "./errors.ts";

interface Link {
  client: Redis;
  ready: Promise<void>;
  /** Why it ended. ioredis fails each command with no more than "Connection is closed". */
  cause?: Error;
}

/**
 * One connection, made when first needed, to the node that holds the store. All of a store's keys share a cluster
 * slot, so following `MOVED` is all that Cluster takes. ioredis's Cluster class would have to be chosen beforehand,
 * and opens side connections that cannot be aborted.
 */
export class Connection {
  private link: Link | undefined;
  private node: Node;

  constructor(
    private readonly address: Address,
    private readonly moved: () => void,
  ) {
    this.node = address;
  }

  /** `work` may run more than once. */
  use<T>(signal: AbortSignal, work: (client: Redis) => Promise<T>): Promise<T> {
    let redirected = false;
    // A node that has gone may have been replaced, which the one in the URL will know.
    const mayPass = (error: unknown): boolean =>
      isTemporary(error) || isDisconnected(error) || (redirected && !isReply(error));
    return withRetries(signal, mayPass, async () => {
      redirected = this.node !== this.address;
      this.link ??= this.connect(signal);
      const { link } = this;
      try {
        await link.ready;
        return await work(link.client);
      } catch (error) {
        const target = this.redirection(error);
        if (target || !isReply(error)) this.drop(link, target);
        throw isReply(error) ? error : (link.cause ?? error);
      }
    });
  }

  private connect(signal: AbortSignal): Link {
    const { host, username, password, database, tls } = this.address;
    const client = new Redis({
      host: this.node.host,
      port: this.node.port,
      username,
      password,
      // A cluster names its nodes by IP address, while their certificates bear the name in the URL.
      tls: tls ? { servername: [this.node.host, host].find((name) => !isIP(name)) } : undefined,
      lazyConnect: true,
      // Time-outs and retries are the caller's. A command time-out would cut off a slow but moving transfer.
      connectTimeout: 0,
      disconnectTimeout: 0,
      retryStrategy: null,
      // No greeting beyond AUTH: each would cost a round trip and an ACL permission.
      protocol: 2,
      enableReadyCheck: false,
      disableClientInfo: true,
      maintNotifications: "disabled",
    });
    const abort = (): void => this.drop(link);
    const start = async (): Promise<void> => {
      try {
        await client.connect();
        client.stream.on("data", this.moved);
        // Not the `db` option: when that SELECT fails, ioredis carries on in database 0.
        if (database !== 0) await client.select(database);
      } catch (error) {
        abort();
        throw error;
      }
    };
    const link: Link = { client, ready: start() };
    client.on("error", (error) => {
      link.cause ??= error;
    });
    signal.addEventListener("abort", abort);
    client.once("end", () => signal.removeEventListener("abort", abort));
    return link;
  }

  private drop(link: Link, next: Node = this.address): void {
    if (this.link !== link) return;
    this.link = undefined;
    this.node = next;
    if (link.client.status !== "end") link.client.disconnect();
  }

  private redirection(error: unknown): Node | undefined {
    const [, host, port] = /^MOVED \d+ (\S*):(\d+)$/.exec(messageOf(error)) ?? [];
    return port ? { host: host || this.node.host, port: Number(port) } : undefined;
  }
}
