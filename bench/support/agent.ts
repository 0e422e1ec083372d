import type { TestProject } from "../../test/support/sandbox.ts";

/** A turn of ordinary coding, about 50 KB: mostly a file that was read, with a failure, a fix and a commit. */
export interface Turn {
  prompt: string;
  file: string;
  source: string;
  search: { command: string; output: string };
  failure: { command: string; output: string };
  success: { command: string; output: string };
  commit: { hash: string; subject: string };
  replies: [first: string, last: string];
}

export interface GrowingSession {
  /** Stores one more turn, and gives the session's size in bytes. */
  add(turn: Turn): number;
  /** What follows `cpr capture`. */
  args: string[];
  /** Node's arguments for the least that any reader must do: fetch each record and parse it. */
  bare: string[];
}

/** What each hook is asked about. An agent leaves out those that its client lacks. */
export type Moment =
  /** A new session. The other moments are those of the stored one. */
  | "start"
  | "start after a compaction"
  /** "How does billing work?" */
  | "prompt"
  /** Of `src/t.ts`. */
  | "before an edit"
  /** `npm test`, with "TypeError: loadx is not a function". */
  | "failed command"
  | "sub-agent's start"
  | "end of a turn"
  | "before a compaction"
  | "after a compaction"
  | "end of the session";

/** The default export of each file in `agents/`, which is named after its agent. */
export interface BenchAgent {
  session(project: TestProject): GrowingSession;
  /** Stores a session that was asked to "Fix the totals", and gives the hooks' payloads. */
  payloads(project: TestProject): Partial<Record<Moment, object>>;
}

export async function benchAgent(name: string): Promise<BenchAgent> {
  return (await import(`./agents/${name}.ts`)).default;
}

/** `bare` for a file of JSON lines. */
export function bareLines(path: string): string[] {
  const script = `
    const file = fs.openSync(process.argv[1]), chunk = Buffer.alloc(1 << 20), decoder = new string_decoder.StringDecoder();
    for (let rest = "", size; (size = fs.readSync(file, chunk)) > 0; ) {
      const lines = (rest + decoder.write(chunk.subarray(0, size))).split("\\n");
      rest = lines.pop();
      for (const line of lines) JSON.parse(line);
    }`;
  return ["-e", script, path];
}
