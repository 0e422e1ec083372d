import type { SpawnSyncReturns } from "node:child_process";
import type { Stats } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { resolve } from "node:path";
import type { Environment } from "../places/home.ts";
import { utcDay } from "../time.ts";
import { type Answer, filesHold, noteOf, type Observations } from "./observations.ts";
import { fingerprint, TICK_MS } from "./read.ts";

const fs = process.getBuiltinModule("node:fs");
const childProcess = process.getBuiltinModule("node:child_process");

/** The tick of file systems that keep whole seconds, or even ones. */
const COARSE_TICK_MS = 2000;

const READERS = ["readFileSync", "openSync", "readdirSync", "opendirSync", "accessSync"];

/** A file, and another that changes whenever what matters in it does. Null if nothing in it matters. */
export type StandIn = [path: string, watched: string | null];

type Call = (...args: unknown[]) => unknown;
type ProgramCall = [program: string, args: string[], options?: { cwd?: string; input?: unknown }];

/**
 * Finds out what a piece of work depends on by watching its calls to Node, so that no input can be forgotten when the
 * work changes. It sees synchronous reads, `spawnSync` and `execFile`, from anywhere in the process.
 */
export class Observer {
  private readonly seen: Observations = { read: {}, exists: {}, variables: {}, answers: [], day: utcDay() };
  private readonly began = Date.now();
  private readonly undo: (() => void)[] = [];
  private repeatable = true;
  /** Within a watched call, or the observer's own. */
  private inside = false;

  constructor(private readonly standIns: ReadonlyMap<StandIn[0], StandIn[1]>) {}

  /** Undefined if something changed meanwhile or just before, or cannot be checked again. */
  async observe<T>(
    env: Environment,
    work: (env: Environment) => Promise<T>,
  ): Promise<{ result: T; seen: Observations } | undefined> {
    this.watchFiles();
    this.watchPrograms();
    syncBuiltinESMExports();
    const result = await work(this.watched(env)).finally(() => {
      for (const undo of this.undo) undo();
      syncBuiltinESMExports();
    });
    const { seen } = this;
    for (const path of Object.keys(seen.read)) delete seen.exists[path];
    return this.repeatable && filesHold(seen) ? { result, seen } : undefined;
  }

  private watched(env: Environment): Environment {
    const get = (_: unknown, name: string | symbol): string | undefined => {
      if (typeof name !== "string") return undefined;
      // A program is handed every variable, but it is asked again anyway.
      if (!this.inside && /^[A-Z_][A-Z\d_]*$/.test(name)) this.seen.variables[name] = noteOf(name, env[name]);
      return env[name];
    };
    return new Proxy<Environment>(env, { get });
  }

  private watchFiles(): void {
    for (const name of [...READERS, "existsSync"]) {
      this.wrap(fs, name, (call, args) => {
        this.look(args[0], name !== "existsSync");
        return call(...args);
      });
    }
    for (const name of ["statSync", "lstatSync"]) {
      this.wrap(fs, name, (call, args) => {
        this.look(args[0], false);
        const stats = call(...args) as Stats | undefined;
        if (!stats?.isDirectory()) {
          this.look(args[0], true);
          return stats;
        }
        // Git changes its folder all the time, which is nothing to whoever only asks whether it is one.
        const get = (_: unknown, field: string | symbol): unknown => {
          if (/^[mc]time/.test(String(field))) this.unwatched(() => this.look(args[0], true));
          return Reflect.get(stats, field);
        };
        return new Proxy(stats, { get });
      });
    }
  }

  private watchPrograms(): void {
    const note = ([program, args, options = {}]: ProgramCall, status: unknown, output: unknown): void => {
      if (typeof status !== "number" || options.input !== undefined) this.repeatable = false;
      const answer: Answer = {
        program,
        args,
        cwd: resolve(options.cwd ?? "."),
        status: Number(status),
        output: `${output}`,
      };
      if (!this.seen.answers.some((each) => JSON.stringify(each) === JSON.stringify(answer)))
        this.seen.answers.push(answer);
    };
    this.wrap(childProcess, "spawnSync", (call, args) => {
      const result = call(...args) as SpawnSyncReturns<string>;
      note(args as ProgramCall, result.status, result.stdout);
      return result;
    });
    this.wrap(childProcess, "execFile", (call, args) =>
      call(...args.slice(0, -1), (error: { code?: unknown } | null, output: string, errors: string) => {
        note(args as ProgramCall, error ? error.code : 0, output);
        (args.at(-1) as Call)(error, output, errors);
      }),
    );
  }

  /** Only the first look at a path counts, since any later change has to show. */
  private look(given: unknown, isRead: boolean): void {
    if (typeof given !== "string") return;
    const { read, exists } = this.seen;
    const standIn = this.standIns.get(resolve(given));
    if (standIn === null) return;
    const path = standIn ?? resolve(given);
    try {
      exists[path] ??= fs.existsSync(path);
      if (!isRead || !exists[path] || path in read) return;
      read[path] = fingerprint(path);
      const { ctimeMs } = fs.statSync(path);
      const tick = ctimeMs % 1000 === 0 ? COARSE_TICK_MS : TICK_MS;
      if (ctimeMs > this.began - tick && ctimeMs < Date.now() + tick) this.repeatable = false;
    } catch {
      this.repeatable = false;
    }
  }

  private wrap(module: object, name: string, watch: (call: Call, args: unknown[]) => unknown): void {
    const call: Call = Reflect.get(module, name);
    Reflect.set(module, name, (...args: unknown[]) =>
      this.inside ? call(...args) : this.unwatched(() => watch(call, args)),
    );
    this.undo.push(() => Reflect.set(module, name, call));
  }

  private unwatched<T>(work: () => T): T {
    this.inside = true;
    try {
      return work();
    } finally {
      this.inside = false;
    }
  }
}
