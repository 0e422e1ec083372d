import { spawn } from "node:child_process";
import { type Fields, fingerprint, parseObject } from "@cpr-memory/core/kit";
import { onLines, send } from "./lines.ts";

const REPLAYED = "cpr-replayed";

/**
 * An upgrade replaces the chunks that a running server has yet to load, and the caches' forms with them. Few clients
 * start a server again, so the old one starts the new one and passes all messages on.
 */
export class Successor {
  private readonly command = process.argv[1] ?? "";
  private readonly build = fingerprint(this.command);
  private readonly handshake: Fields[] = [];
  private pass: ((line: string) => void) | undefined;

  /** False while this process is the installed cpr, and so is to answer the message itself. */
  takes(line: string, message: Fields): boolean {
    if (!this.pass && fingerprint(this.command) !== this.build) this.pass = this.start();
    this.pass?.(line);
    if (message.method === "initialize") this.handshake[0] = { ...message, id: REPLAYED };
    if (message.method === "notifications/initialized") this.handshake[1] = message;
    return this.pass !== undefined;
  }

  private start(): (line: string) => void {
    const child = spawn(process.execPath, process.argv.slice(1), {
      stdio: ["pipe", "pipe", "inherit"],
      windowsHide: true,
    });
    // If cpr is gone from here, the client has to find it again as it did at first.
    const end = (code: number | null): unknown => process.stdout.write("", () => process.exit(code ?? 1));
    child.on("close", end).on("error", () => end(1));
    child.stdin.on("error", () => {});
    process.stdin.on("end", () => child.stdin.end());
    onLines(child.stdout, (line) => parseObject(line)?.id !== REPLAYED && send(line));
    const pass = (line: string): unknown => child.stdin.write(`${line}\n`);
    for (const message of this.handshake.filter(Boolean)) pass(JSON.stringify(message));
    return pass;
  }
}
