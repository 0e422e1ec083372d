import { PassThrough } from "node:stream";
import type { Environment } from "@cpr-memory/core";
import { fields, parseObject } from "@cpr-memory/core/kit";
import { Client } from "./client.ts";
import { callHook, isHookCall } from "./hook-tool.ts";
import { onLines, send } from "./lines.ts";
import { Successor } from "./successor.ts";

/**
 * Serves the project that `dir` lies in until standard input ends. A hook's call is answered here. All else is for the
 * SDK, which a process that only gets hooks never loads.
 */
export function serve(dir: string, env: Environment): void {
  const client = new Client(dir, { ...env });
  const successor = new Successor();
  // It never ends. Told that input has, the SDK drops the calls under way. Untold, they are answered first.
  const forTools = new PassThrough();
  let hasTools = false;
  onLines(process.stdin, (line) => {
    const message = parseObject(line) ?? {};
    if (successor.takes(line, message)) return;
    const params = fields(message.params);
    client.hear(params);
    if (isHookCall(message, params)) {
      void callHook(params, dir, client).then((result) =>
        send(JSON.stringify({ jsonrpc: "2.0", id: message.id, result })),
      );
    } else {
      if (!hasTools) void import("./server.ts").then(({ serveTools }) => serveTools(forTools, dir, client));
      hasTools = true;
      forTools.write(`${line}\n`);
    }
  });
}
