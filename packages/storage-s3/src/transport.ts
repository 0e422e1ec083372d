import { setMaxListeners } from "node:events";
import type { Agent } from "node:http";
import type { Environment } from "@cpr-memory/core";
import { explainNetwork, isConnectionLost, messageOf } from "@cpr-memory/core/kit";
import { NodeHttpHandler } from "@smithy/node-http-handler";
import { HttpProxyAgent } from "http-proxy-agent";
import { HttpsProxyAgent } from "https-proxy-agent";
import { type HttpProxy, ProxyError, proxyFor } from "./proxy.ts";

/** More than sync uses at once, so that no request waits behind a slow one. */
const POOL = { keepAlive: true, maxSockets: 200 };

type Handle = NodeHttpHandler["handle"];

function refusal(proxy: HttpProxy, host: string, status: number): ProxyError {
  return new ProxyError(
    status === 407
      ? `${proxy.name} needs a user and a password, or refused them (HTTP 407). Put them in its address, as user:password@host.`
      : `${proxy.name} did not connect to ${host} (HTTP ${status}). Check that it may, or add that host to $NO_PROXY.`,
    status >= 500,
  );
}

function unreachable(proxy: HttpProxy, error: unknown): ProxyError {
  const reason = explainNetwork(error) ?? `${messageOf(error)}.`;
  return new ProxyError(`${proxy.name} cannot be used: ${reason}`, isConnectionLost(error));
}

function agentFor(proxy: HttpProxy, isSecure: boolean, signal: AbortSignal): Agent {
  const agent = new (isSecure ? HttpsProxyAgent : HttpProxyAgent)(proxy.url, {
    ...POOL,
    signal,
  }) as HttpsProxyAgent<"">;
  const connect = agent.connect.bind(agent);
  // The library would tell from a stack trace whether to use TLS.
  agent.isSecureEndpoint = () => isSecure;
  agent.connect = async (request, options) => {
    let status = 200;
    request.once("proxyConnect", ({ statusCode = status }) => {
      status = statusCode;
    });
    const socket = await connect(request, options).catch((error) => Promise.reject(unreachable(proxy, error)));
    // The library would pass the proxy's refusal off as the server's answer.
    if (status !== 200) throw refusal(proxy, request.host, status);
    return socket;
  };
  return agent;
}

/** The SDK's request handler. It sends each request straight to its host, or through the environment's proxy. */
export class Transport {
  /** The one that the latest request went through. */
  proxy: HttpProxy | undefined;
  private readonly handlers = new Map<string, NodeHttpHandler>();
  /** An agent does not close the sockets that still wait for the proxy. */
  private readonly connecting = new AbortController();

  constructor(private readonly env: Environment) {
    setMaxListeners(0, this.connecting.signal);
  }

  readonly handle: Handle = async (request, options) => {
    const target = new URL(`${request.protocol}//${request.hostname}${request.port ? `:${request.port}` : ""}`);
    const proxy = proxyFor(target, this.env);
    this.proxy = proxy;
    const result = await this.handlerFor(target, proxy).handle(request, options);
    if (!proxy || result.response.statusCode !== 407) return result;
    result.response.body.destroy();
    throw refusal(proxy, target.hostname, 407);
  };

  destroy(): void {
    for (const handler of this.handlers.values()) handler.destroy();
    this.connecting.abort();
  }

  private handlerFor({ origin, protocol }: URL, proxy: HttpProxy | undefined): NodeHttpHandler {
    let handler = this.handlers.get(origin);
    if (!handler) {
      const isSecure = protocol === "https:";
      const agent = proxy ? agentFor(proxy, isSecure, this.connecting.signal) : POOL;
      handler = new NodeHttpHandler(isSecure ? { httpsAgent: agent } : { httpAgent: agent });
      this.handlers.set(origin, handler);
    }
    return handler;
  }
}
