import { checksum } from "../../../base/checksum.ts";
import { oneLine, shorten } from "../../../base/wording.ts";
import {
  commitsMade,
  committedFiles,
  type FileEffect,
  fileEffects,
  hashInLog,
  stagedFiles,
} from "../../../model/shell/effects.ts";
import { errorLine, succeeded } from "../../../model/shell/output.ts";
import { isWithin, relativePath, resolvePath } from "../../../model/shell/paths.ts";
import { goalOf, mainSteps, type Step, stepsOf } from "../../../model/shell/steps.ts";
import type { Happening } from "../../../ports/agent/transcripts.ts";
import { addWithin, type Digest } from "./digest.ts";
import { addFailure, dropFailure, noteEdit, noteSuccess } from "./failures.ts";
import { noteRuns } from "./runs.ts";
import { commandLine } from "./wording.ts";

const MAX_FILES = 1000;
const MAX_COMMITS = 300;
/** A commit that adds more than this is an import, and its list would bury the files that were worked on. */
const MAX_COMMITTED_FILES = 20;

/** Makes text fit to store. Most needs no waiting. */
export type Clean = (text: string) => string | Promise<string>;
type Of<Type extends Happening["type"]> = Extract<Happening, { type: Type }>;

/** Follows what the agent did: files, commits and failures. Each method says whether there was anything to keep. */
export class WorkTracker {
  /** Checksums of every hash that `digest.commits` has held, so that a new one needs no search. */
  private readonly hashes: Set<number>;
  /** `digest.files` by path. */
  private readonly files: Map<string, Digest["files"][number]>;

  constructor(
    private readonly digest: Digest,
    private readonly clean: Clean,
  ) {
    this.hashes = new Set(digest.commits.map(({ hash }) => checksum(hash ?? "")));
    this.files = new Map(digest.files.map((file) => [file.path, file]));
  }

  async edit({ path: recorded, created, error }: Of<"edit">): Promise<boolean> {
    const path = this.shown(await this.clean(recorded));
    const name = `Edit ${path}`;
    if (error !== undefined) return this.tool({ type: "tool", name, error });
    this.changed({ path, how: created ? "created" : "edited" });
    dropFailure(this.digest.failures, name);
    return true;
  }

  async tool({ name, error }: Of<"tool">): Promise<boolean> {
    if (error === undefined) dropFailure(this.digest.failures, name);
    else await this.failed(await this.clean(name), error, []);
    return error !== undefined;
  }

  /** `command` is the event's, cleaned. */
  async command(event: Of<"command"> & { time: number }, command: string): Promise<boolean> {
    const { output } = event;
    const steps = stepsOf(command, event.cwd, event.shell);
    const worked = succeeded(steps, output, event.failed);
    const mayCommit = event.commit || steps.some(({ name }) => name.startsWith("git "));
    const committed = mayCommit ? await this.commits(event, command, steps, worked === true) : false;
    const effects = event.failed ? [] : fileEffects(steps).filter(({ path }) => isWithin(this.digest.root, path));
    for (const { path, how } of effects) this.changed({ path: this.shown(path), how });
    for (const path of event.failed ? [] : stagedFiles(steps)) {
      if (!this.files.has(this.shown(path))) this.list({ path: this.shown(path), how: "edited" });
    }

    const main = mainSteps(steps);
    const { time } = event;
    const done = worked ? steps.filter(({ role }) => role !== "probe") : [];
    if (done.length > 0) {
      noteSuccess(this.digest.failures, done.map(goalOf), command);
      await noteRuns(this.digest, done, { passed: true, time }, this.clean);
    }
    // A check that passes may be all that a session has to say, and it ends an earlier one's failure.
    const checked = worked === true && main.some(({ role }) => role === "check");
    if (worked !== false || main.length === 0) return committed || checked || effects.length > 0;
    // In `make && grep x out`, a failure that gives no reason is grep finding nothing.
    const endsInProbe = steps.at(-1)?.role === "probe" && succeeded(steps, output, undefined) !== false;
    if (endsInProbe && !errorLine(output).telling) return committed;
    const blamed = main.filter(({ name }) => !committed || name !== "git commit");
    await noteRuns(this.digest, blamed, { passed: false, time }, this.clean);
    await this.failed(commandLine(command), output, blamed, steps);
    return true;
  }

  private async failed(command: string, output: string, main: Step[], all: Step[] = []): Promise<void> {
    const { text, telling } = errorLine(output);
    const { root, failures, dropped } = this.digest;
    const line = oneLine(await this.clean(text));
    const error = shorten(root.length > 1 ? line.replaceAll(`${root}/`, "") : line, 240);
    const goals = (main.length > 0 ? main : all.filter(({ role }) => role !== "probe").slice(-1))
      .slice(0, 8)
      .map(goalOf);
    dropped.failures += addFailure(failures, { command, error, goals, telling });
  }

  private async commits(
    { output, commit }: Of<"command">,
    command: string,
    steps: Step[],
    worked: boolean,
  ): Promise<boolean> {
    const { commits, dropped, files } = this.digest;
    const made = commitsMade(steps, command, output, worked);
    if (commit && !made.some(({ hash }) => hash)) made.push({ subject: made.pop()?.subject ?? "", hash: commit });
    const amends = steps.some(({ name, args }) => name === "git commit" && args.includes("--amend"));
    if (amends && made.length > 0) commits.pop();
    for (const { hash, subject } of made) {
      if (hash && this.hashes.has(checksum(hash)) && commits.some((known) => known.hash === hash)) continue;
      if (hash) this.hashes.add(checksum(hash));
      dropped.commits += addWithin(
        commits,
        { hash, subject: shorten(oneLine(await this.clean(subject)), 200) },
        MAX_COMMITS,
      );
    }
    if (steps.some(({ name }) => name === "git log")) {
      for (const known of commits.filter(({ hash }) => hash === undefined)) {
        known.hash = hashInLog(output, known.subject);
        if (known.hash) this.hashes.add(checksum(known.hash));
      }
    }
    const listed = made.length > 0 ? committedFiles(output) : [];
    for (const effect of listed.length <= MAX_COMMITTED_FILES ? listed : []) {
      const path = await this.clean(effect.path);
      // Git names files from its own root, which may lie above the project's.
      const known = files.some((file) => `/${path}`.endsWith(`/${file.path}`));
      if (!known) this.list({ path, how: effect.how });
    }
    return made.length > 0;
  }

  private shown(path: string): string {
    return shorten(oneLine(relativePath(this.digest.root, resolvePath(this.digest.root, path))), 500);
  }

  private changed(effect: FileEffect): void {
    this.list(effect);
    noteEdit(this.digest.failures, effect.path);
  }

  private list({ path, how }: FileEffect): void {
    const { files, turn, dropped } = this.digest;
    const known = this.files.get(path);
    if (!known) {
      const [oldest] = files;
      const file = { path, how, turn };
      dropped.files += addWithin(files, file, MAX_FILES);
      if (oldest && oldest !== files[0]) this.files.delete(oldest.path);
      this.files.set(path, file);
    } else {
      if (how === "deleted" || known.how === "deleted") known.how = how;
      if (known.abandoned) Object.assign(known, { abandoned: undefined, turn });
    }
  }
}
