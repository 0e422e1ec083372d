import { createHash } from "node:crypto";
import { existsSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { derive, type Provider } from "../../base/container.ts";
import { CprError } from "../../base/errors.ts";
import { withLock } from "../../base/files/lock.ts";
import { ifPresent, readState, readText } from "../../base/files/read.ts";
import { writeAtomic } from "../../base/files/write.ts";
import { git } from "../../base/places/git.ts";
import type { Home } from "../../base/places/home.ts";
import type { Project } from "../../base/places/project.ts";
import { readMarkdown } from "../../ports/markdown-file.ts";
import { home, project } from "../../workspace/context.ts";
import type { SlimPlan } from "./plan.ts";

/** What one `--write` did. Paths are from the project root. */
interface Step {
  slimmed: string;
  topics: { path: string; hash: string }[];
  /** The folders that it created, innermost first. */
  folders: string[];
}

export interface Undone {
  path: string;
  removed: string[];
}

/** Git may change line endings at a checkout, and that is nobody's edit. */
function hashOf(text: string): string {
  return createHash("sha256").update(text.replaceAll("\r\n", "\n")).digest("hex");
}

function readStep(record: string): Step | undefined {
  return readState(`${record}.json`, `Delete it. The text from before that \`cpr slim\` is in ${record}.md.`);
}

/** Applies plans and takes them back. Originals are kept outside the project, so it needs no `cpr init`. */
export class Slimmer {
  constructor(
    private readonly root: string,
    private readonly stateDir: string,
  ) {}

  /** The original is saved first and the file itself written last, so that no text is ever in neither place. */
  apply(plan: SlimPlan): Promise<void> {
    return this.locked(() => {
      if (this.read(plan.path) !== plan.original || plan.topics.some(({ path }) => existsSync(this.at(path)))) {
        throw new CprError(`${plan.path} or its topic folder changed while cpr was planning. Run the command again.`);
      }
      const folders: string[] = [];
      for (let folder = dirname(plan.topics[0]?.path ?? "."); !existsSync(this.at(folder)); folder = dirname(folder)) {
        folders.push(folder);
      }
      const topics = plan.topics.map(({ path, text }) => ({ path, hash: hashOf(text) }));
      const step: Step = { slimmed: hashOf(plan.text), topics, folders };
      const record = this.record(plan.path, this.steps(plan.path) + 1);
      writeAtomic(`${record}.md`, plan.original);
      writeAtomic(`${record}.json`, JSON.stringify(step));
      try {
        for (const { path, text } of plan.topics) writeAtomic(this.at(path), text);
        writeAtomic(this.at(plan.path), plan.text);
      } catch (error) {
        this.discard(step, record);
        throw error;
      }
    });
  }

  /** Clears away an `apply` that was killed before it wrote the file itself, so that its topics are not made twice. */
  recover(path: string): Promise<void> {
    return this.locked(() => {
      const record = this.record(path, this.steps(path));
      const step = readStep(record);
      if (!step || this.read(path) !== readText(`${record}.md`)) return;
      if (!step.topics.some((topic) => this.isEdited(topic.path, topic.hash))) this.discard(step, record);
    });
  }

  /** Takes back the last `apply` to this file, unless that would destroy an edit made since. */
  undo(path: string): Promise<Undone> {
    return this.locked(() => {
      const record = this.record(path, this.steps(path));
      const step = readStep(record);
      const original = readText(`${record}.md`);
      if (!step || original === undefined) {
        throw new CprError(
          `There is nothing to undo: ${path} was not slimmed in this folder on this machine. Git may have the original.`,
        );
      }
      const edited = [
        ...(this.isEdited(path, step.slimmed, hashOf(original)) ? [path] : []),
        ...step.topics.filter((topic) => this.isEdited(topic.path, topic.hash)).map((topic) => topic.path),
      ];
      if (edited.length > 0) {
        throw new CprError(
          `${edited.join(" and ")} changed after \`cpr slim\`, and undoing would destroy that. Nothing was changed. ` +
            `Take the edits back first, or merge by hand with the original: ${record}.md`,
        );
      }
      writeAtomic(this.at(path), original);
      return { path, removed: this.discard(step, record) };
    });
  }

  /** Those of a plan's topic files that teammates would not get. */
  ignoredByGit({ topics }: SlimPlan): string[] {
    const ignored = topics.length > 0 && git(this.root, ["check-ignore", "--", ...topics.map(({ path }) => path)]);
    return ignored ? ignored.trim().split("\n") : [];
  }

  private isEdited(path: string, ...hashes: string[]): boolean {
    const text = this.read(path);
    return text !== undefined && !hashes.includes(hashOf(text));
  }

  private discard({ topics, folders }: Step, record: string): string[] {
    const written = topics.map(({ path }) => path).filter((path) => existsSync(this.at(path)));
    for (const path of written) rmSync(this.at(path));
    for (const folder of folders.map((name) => this.at(name))) {
      if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
    }
    for (const extension of ["json", "md"]) rmSync(`${record}.${extension}`);
    return written;
  }

  private at(path: string): string {
    return join(this.root, path);
  }

  private read(path: string): string | undefined {
    return readMarkdown(this.at(path), path);
  }

  private record(path: string, step: number): string {
    return join(this.stateDir, "slim", hashOf(this.at(path)).slice(0, 16), String(step));
  }

  private steps(path: string): number {
    const names = ifPresent(() => readdirSync(dirname(this.record(path, 0)))) ?? [];
    return names.filter((name) => name.endsWith(".json")).length;
  }

  private locked<T>(work: () => T): Promise<T> {
    return withLock(join(this.stateDir, "slim", "write.lock"), work);
  }
}

export const slimmer: Provider<Slimmer> = derive(
  ({ root }: Project, { stateDir }: Home) => new Slimmer(root, stateDir),
  [project, home],
);
