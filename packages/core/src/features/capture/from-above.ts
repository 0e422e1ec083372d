import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { isExpected } from "../../base/errors.ts";
import { readCache } from "../../base/files/read.ts";
import { writeCache } from "../../base/files/write.ts";
import { checkoutAround } from "../../base/places/checkout.ts";
import { findProject, type Project, upFrom } from "../../base/places/project.ts";
import { fileEffects } from "../../model/shell/effects.ts";
import { isWithin, relativePath, resolvePath } from "../../model/shell/paths.ts";
import { stepsOf } from "../../model/shell/steps.ts";
import type { SessionEvent, TranscriptSource } from "../../ports/agent/transcripts.ts";
import { belongsToProject } from "./project-folders.ts";

/** How many folders above its root a session may have started. */
const LEVELS = 3;

/** The folders above the project whose sessions may be its own. */
export function startsAbove({ root }: Project): string[] {
  return upFrom(root).slice(1, -1).slice(0, LEVELS);
}

function changedBy(event: SessionEvent, start: string): string[] {
  if (event.type === "edit") return event.error ? [] : [resolvePath(start, event.path)];
  if (event.type !== "command" || event.failed) return [];
  return fileEffects(stepsOf(event.command, event.cwd)).map(({ path }) => path);
}

/** Judges sessions that started above the project. Such a one is the project's if all the work that it changed is. */
export class SessionsFromAbove {
  private readonly path: string;
  /** The signature of each transcript that was found not to be. */
  private readonly refused: Record<string, string>;

  constructor(
    private readonly project: Project,
    private readonly folders: readonly string[],
  ) {
    this.path = join(project.stateDir, "cache", "from-above.json");
    this.refused = { ...readCache<Record<string, string>>(this.path) };
  }

  /** A folder that is itself part of a project keeps its sessions. */
  isAbove(start: string): boolean {
    const { root, home } = this.project;
    return Boolean(start) && isWithin(start, root) && existsSync(start) && !findProject(start, home).configFile;
  }

  /** Undefined if `isLate` cut the reading short. */
  isOurs(
    source: TranscriptSource,
    { sessionId, transcript, signature, start }: Record<"sessionId" | "transcript" | "signature" | "start", string>,
    isLate: () => boolean,
  ): boolean | undefined {
    if (this.refused[sessionId] === signature) return false;
    let ours = false;
    try {
      for (const event of source.read(transcript, undefined).events) {
        if (isLate()) return undefined;
        const whose = changedBy(event, start).map((path) => this.whose(path, start));
        ours = !whose.includes("another's") && (ours || whose.includes("ours"));
        if (whose.includes("another's")) break;
      }
    } catch (error) {
      if (!isExpected(error)) throw error;
      return false;
    }
    if (!ours) writeCache(this.path, Object.assign(this.refused, { [sessionId]: signature }));
    return ours;
  }

  /** An agent's plans and notes lie in hidden folders, and its scratch files outside any repository. */
  private whose(path: string, start: string): "ours" | "another's" | "nobody's" {
    const folder = upFrom(dirname(path)).find((each) => existsSync(each)) ?? start;
    if (belongsToProject(this.project, this.folders, folder)) return "ours";
    if (/(?:^|\/)\.[^/]+\//.test(relativePath(start, path))) return "nobody's";
    return isWithin(start, path) || checkoutAround(folder) ? "another's" : "nobody's";
  }
}
