import { createServer, type IncomingHttpHeaders } from "node:http";
import { text } from "node:stream/consumers";

export interface AnyRequest {
  /** Part of the conversation, a request for a compaction summary, or something else, such as one for a title. */
  kind: "turn" | "summary" | "aside";
}

export interface AnyReply {
  text?: string;
  /** Never answers: the client is killed while it waits. */
  kill?: boolean;
}

export interface Script<Request, Reply> {
  /** One for each request of the conversation, a sub-agent's included. When they run out the model says "OK." */
  replies?: (Reply | ((request: Request) => Reply | Promise<Reply>))[];
  /** The answer to a request for a compaction summary. */
  summary?: string;
}

/** One vendor's API. */
export interface Dialect<Request, Reply> {
  /** Undefined for a path that does not ask the model. */
  read(path: string, body: unknown, headers: IncomingHttpHeaders): Request | undefined;
  /** A list is sent as server-sent events, each named by its `type` if it has one. Anything else is sent as JSON. */
  answer(request: Request, reply: Reply): unknown;
}

const eventOf = (event) =>
  `${event.type ? `event: ${event.type}\n` : ""}data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`;

/** Stands in for a model's API during one run of a client. */
export async function serveScript<Request extends AnyRequest, Reply extends AnyReply>(
  dialect: Dialect<Request, Reply>,
  socketFile: string,
  script: Script<Request, Reply>,
  kill: () => void,
) {
  const requests: Request[] = [];
  const unused = [...(script.replies ?? [])];
  const failures: unknown[] = [];

  const replyTo = async (request: Request) => {
    if (request.kind === "summary") return { text: script.summary ?? "Some work was done." } as Reply;
    const next = (request.kind === "turn" && unused.shift()) || ({ text: "OK." } as Reply);
    return typeof next === "function" ? next(request) : next;
  };
  const server = createServer(async (incoming, response) => {
    try {
      const body = await text(incoming);
      const isJson = body && incoming.headers["content-type"]?.includes("json");
      const request = isJson && dialect.read(incoming.url.split("?")[0], JSON.parse(body), incoming.headers);
      if (!request) return response.writeHead(404).end("{}");
      requests.push(request);
      const reply = await replyTo(request);
      if (reply.kill) return kill();
      const answer = dialect.answer(request, reply);
      response.writeHead(200, { "content-type": Array.isArray(answer) ? "text/event-stream" : "application/json" });
      return response.end(Array.isArray(answer) ? answer.map(eventOf).join("") : JSON.stringify(answer));
    } catch (error) {
      failures.push(error);
      return kill();
    }
  });
  await new Promise<void>((listening) => server.listen(socketFile, listening));

  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  return { requests, unused, failures, close };
}
