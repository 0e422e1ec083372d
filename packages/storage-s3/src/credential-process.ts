import { AsyncLocalStorage } from "node:async_hooks";
import { spawn } from "node:child_process";
import { text } from "node:stream/consumers";
import { externalDataInterceptor } from "@smithy/core/config";

const current = new AsyncLocalStorage<CredentialProcess>();

/**
 * Runs a profile's `credential_process` for the SDK, which by itself could not stop one that hangs, and would run one
 * that fails a second time: a second prompt for whoever has just declined the first.
 */
export class CredentialProcess {
  state: "unused" | "running" | "done" = "unused";
  private output: Promise<string> | undefined;

  constructor(
    private readonly signal: AbortSignal,
    /** A group of its own lets all that it started be stopped, but takes the terminal from it. */
    private readonly ownGroup: boolean,
    /** The SDK is then left waiting, so that it does not go on to another identity. */
    private readonly onFailure: (how: string) => void,
  ) {}

  /** Runs the program whenever the SDK asks for it within `work`. */
  serve<T>(work: () => Promise<T>): Promise<T> {
    externalDataInterceptor.interceptToken("exec", (command: string, done: (error: null, result: object) => void) => {
      const self = current.getStore() as CredentialProcess;
      self.output ??= self.run(command);
      self.output.then(
        (stdout) => done(null, { stdout }),
        (error: Error) => self.onFailure(error.message),
      );
    });
    return current.run(this, work);
  }

  private async run(command: string): Promise<string> {
    this.signal.throwIfAborted();
    this.state = "running";
    const detached = this.ownGroup && process.platform !== "win32";
    // Its command line and what it says on stderr may hold a secret, so neither is shown.
    const child = spawn(command, { shell: true, detached, stdio: ["ignore", "pipe", "ignore"], windowsHide: true });
    const stop = (): void => {
      child.stdout.destroy();
      try {
        if (child.pid) process.kill(detached ? -child.pid : child.pid, "SIGKILL");
      } catch {
        // It has just ended.
      }
    };
    this.signal.addEventListener("abort", stop);
    const ended = new Promise<void>((resolve, reject) => {
      child.on("error", () => reject(new Error("could not be started")));
      child.on("exit", (code, signal) =>
        code === 0 ? resolve() : reject(new Error(`ended with ${signal ?? `exit code ${code}`}`)),
      );
    });
    const [stdout] = await Promise.all([text(child.stdout), ended]);
    this.signal.removeEventListener("abort", stop);
    this.state = "done";
    return stdout;
  }
}
