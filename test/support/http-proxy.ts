import { once } from "node:events";
import { createServer, type IncomingMessage, request, type Server, type ServerResponse } from "node:http";
import { type AddressInfo, connect, type Socket } from "node:net";
import { pipeline } from "node:stream";

/** Serves on loopback. `stop` also ends the connections that are open. */
export async function listening(server: Server) {
  const sockets = new Set<Socket>();
  server.on("connection", (socket) => sockets.add(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const stop = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  return { host, url: `http://${host}`, stop };
}

/** Hands a request to a loopback port, and its answer back. */
export function relay(incoming: IncomingMessage, response: ServerResponse, port: string | number) {
  const { method, headers } = incoming;
  const path = incoming.url.replace(/^http:\/\/[^/]+/, "");
  const onward = request({ host: "127.0.0.1", port, method, headers, path, agent: false }, (answer) =>
    pipeline(answer, response.writeHead(answer.statusCode, answer.headers), () => {}),
  );
  pipeline(incoming, onward, () => {});
}

/** A company's proxy, which connects only to 127.0.0.1. `seen` has each tunnel and each plain request. */
export async function startHttpProxy({ login = "", refuseWith = 0 } = {}) {
  const seen: string[] = [];
  function admit({ method, url, headers }: IncomingMessage) {
    const target = new URL(method === "CONNECT" ? `http://${url}` : url);
    seen.push(`${method} ${target.host}`);
    const isKnown = !login || headers["proxy-authorization"] === `Basic ${btoa(login)}`;
    return { port: target.port, refusal: isKnown ? (target.hostname === "127.0.0.1" ? refuseWith : 403) : 407 };
  }
  const server = createServer((incoming, response) => {
    const { port, refusal } = admit(incoming);
    if (refusal) response.writeHead(refusal).end();
    else relay(incoming, response, port);
  }).on("connect", (incoming, client) => {
    const { port, refusal } = admit(incoming);
    if (refusal) return void client.end(`HTTP/1.1 ${refusal} No\r\n\r\n`);
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    pipeline(client, connect(Number(port), "127.0.0.1"), client, () => {});
  });
  return { seen, ...(await listening(server)) };
}
