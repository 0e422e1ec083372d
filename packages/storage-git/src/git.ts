import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { Readable } from "node:stream";
import { CprError, codeOf } from "@cpr-memory/core/kit";
import { type Environment, type Setting, withSettings } from "./environment.ts";

/** Git ran and failed. The message is what it printed. */
export class GitFailure extends CprError {}

export function isFailure(error: unknown, pattern: RegExp): boolean {
  return error instanceof GitFailure && pattern.test(error.message);
}

export interface RunOptions {
  input?: Iterable<string | Uint8Array>;
  signal?: AbortSignal;
  /** Called whenever git reports progress. */
  onProgress?: () => void;
}

const HAS_GROUPS = process.platform !== "win32";

/** Ends git with the ssh or HTTP helper that it started. */
function stop(child: ChildProcessWithoutNullStreams): void {
  try {
    if (HAS_GROUPS && child.pid) process.kill(-child.pid);
    else child.kill();
  } catch {
    // It has ended by itself.
  }
  for (const stream of child.stdio) stream?.destroy();
  child.unref();
}

/** The user's own git, in one folder and environment. */
export class Git {
  constructor(
    readonly cwd: string,
    readonly env: Environment,
    /** Ends every process that is still running. */
    private readonly closed: AbortSignal,
  ) {}

  with(settings: Setting[], env: Environment = this.env, cwd: string = this.cwd): Git {
    return new Git(cwd, withSettings(env, settings), this.closed);
  }

  /** The same, in the repository around `folder`. */
  in(folder: string): Git {
    return this.with([], { ...this.env, GIT_DIR: undefined }, folder);
  }

  start(args: string[], signal?: AbortSignal): ChildProcessWithoutNullStreams {
    const signals = signal ? [this.closed, signal] : [this.closed];
    for (const each of signals) each.throwIfAborted();
    // In a session of its own it has no terminal, so ssh cannot ask for a passphrase or about a host's key.
    const child = spawn("git", args, { cwd: this.cwd, env: this.env, detached: HAS_GROUPS, windowsHide: true });
    const abort = (event: Event): void => {
      stop(child);
      child.emit("error", (event.target as AbortSignal).reason);
    };
    for (const each of signals) each.addEventListener("abort", abort, { once: true });
    child.on("close", () => {
      for (const each of signals) each.removeEventListener("abort", abort);
    });
    // An ssh that stays behind to share its connection may hold this pipe open.
    child.on("exit", () => setTimeout(() => setImmediate(() => child.stderr.destroy()), 200).unref());
    child.stdin.on("error", () => {});
    return child;
  }

  /** What git prints. */
  run(args: string[], { input = [], signal, onProgress }: RunOptions = {}): Promise<string> {
    return new Promise((resolve, reject) => {
      const child = this.start(args, signal);
      const output = { stdout: "", stderr: "" };
      for (const name of ["stdout", "stderr"] as const) {
        child[name].setEncoding("utf8").on("data", (text) => {
          output[name] += text;
          onProgress?.();
        });
      }
      child.on("error", (error) =>
        reject(codeOf(error) === "ENOENT" ? new CprError("git is not installed, or is not on PATH.") : error),
      );
      child.on("close", (code) => (code === 0 ? resolve(output.stdout) : reject(new GitFailure(output.stderr))));
      Readable.from(input).pipe(child.stdin);
    });
  }

  /** Undefined where git answers no by failing. */
  ask(args: string[], options?: RunOptions): Promise<string | undefined> {
    return this.run(args, options).catch((error) => (error instanceof GitFailure ? undefined : Promise.reject(error)));
  }

  /** The settings in force whose keys match, in their order. */
  async settings(pattern: string): Promise<Setting[]> {
    const entries = (await this.ask(["config", "--null", "--get-regexp", pattern]))?.split("\0").slice(0, -1) ?? [];
    return entries.map((entry) => {
      const [key = "", ...value] = entry.split("\n");
      return [key, value.length > 0 ? value.join("\n") : "true"];
    });
  }
}
