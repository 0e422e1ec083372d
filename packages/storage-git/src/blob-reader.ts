import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { CprError, MAX_OBJECT_BYTES } from "@cpr-memory/core/kit";
import { type Git, GitFailure } from "./git.ts";

interface Request {
  resolve(bytes: Uint8Array): void;
  reject(error: unknown): void;
}

/** Reads any number of blobs through one `git cat-file`, which answers in the order that it is asked. */
export class BlobReader {
  private child: ChildProcessWithoutNullStreams | undefined;
  private waiting: Request[] = [];

  constructor(private readonly git: Git) {}

  read(id: string): Promise<Uint8Array> {
    return new Promise((resolve, reject) => {
      this.child ??= this.start();
      this.waiting.push({ resolve, reject });
      this.child.stdin.write(`${id}\n`);
    });
  }

  private start(): ChildProcessWithoutNullStreams {
    const child = this.git.start(["cat-file", "--batch"]);
    const fail = (error: unknown): void => {
      if (this.child !== child) return;
      this.child = undefined;
      child.kill();
      for (const request of this.waiting.splice(0)) request.reject(error);
    };
    let chunks: Buffer[] = [];
    let length = 0;
    /** The size of the blob whose header has been read. */
    let size: number | undefined;
    child.stdout.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      length += chunk.length;
      if (this.child !== child || length <= (size ?? 0)) return;
      let rest = Buffer.concat(chunks);
      for (let end = size ?? rest.indexOf("\n"); end >= 0 && end < rest.length; end = size ?? rest.indexOf("\n")) {
        if (size === undefined) {
          size = Number(/ blob (\d+)$/.exec(rest.toString("latin1", 0, end))?.[1]);
          if (Number.isNaN(size)) return fail(new GitFailure("an object is missing"));
          if (size > MAX_OBJECT_BYTES) {
            return fail(new CprError(`an object is larger than the limit of ${MAX_OBJECT_BYTES / 2 ** 20} MB.`));
          }
        } else {
          this.waiting.shift()?.resolve(rest.subarray(0, size));
          size = undefined;
        }
        rest = rest.subarray(end + 1);
      }
      [chunks, length] = [[rest], rest.length];
    });
    child.stderr.resume();
    return child.on("error", fail).on("close", () => fail(new GitFailure("an object is corrupt")));
  }
}
