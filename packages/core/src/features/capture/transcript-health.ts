import { type Provider, provide } from "../../base/container.ts";
import { isExpected, messageOf } from "../../base/errors.ts";
import type { Project } from "../../base/places/project.ts";
import { counted } from "../../base/wording.ts";
import { error, type Problem } from "../../ports/agent/setup.ts";
import type { TranscriptSource } from "../../ports/agent/transcripts.ts";
import { project } from "../../workspace/context.ts";
import { type Agents, agents } from "../../workspace/plugins/agents.ts";
import { belongsToProject, projectFolders } from "./project-folders.ts";

/** How many records were not understood in a session that has no word in it. Zero if it has one. */
function unreadIn(source: TranscriptSource, transcript: string): number {
  const reading = source.read(transcript, undefined);
  for (const { type } of reading.events) if (type === "prompt" || type === "reply") return 0;
  return reading.unknown?.() ?? 0;
}

/** Capture goes on without an agent whose transcripts cannot be listed or understood, so this is where that shows. */
export class TranscriptHealth {
  constructor(
    private readonly agents: Agents,
    private readonly project: Project,
  ) {}

  async problems(): Promise<Problem[]> {
    const problems: Problem[] = [];
    for (const { name, title } of await this.agents.all()) {
      try {
        const source = await this.agents.source(name);
        const latest = source && this.latest(source);
        const unread = source && latest ? unreadIn(source, latest) : 0;
        const cause = `it has ${counted(unread, "record")} of a kind that cpr does not know`;
        if (unread > 0)
          problems.push(error(`${title}'s latest session gives cpr nothing to save: ${cause}. Upgrade cpr.`));
      } catch (cause) {
        if (!isExpected(cause)) throw cause;
        problems.push(error(messageOf(cause)));
      }
    }
    return problems;
  }

  /** Older sessions say nothing about the version in use. */
  private latest(source: TranscriptSource): string | undefined {
    const folders = projectFolders(this.project);
    const dated = source
      .list(folders)
      .map(({ transcript }) => ({ transcript, modified: source.stat(transcript)?.modified }));
    return dated
      .sort((a, b) => (b.modified ?? 0) - (a.modified ?? 0))
      .find(({ transcript, modified }) => {
        const folder = modified !== undefined && source.startedIn(transcript, folders);
        return folder && belongsToProject(this.project, folders, folder);
      })?.transcript;
  }
}

export const transcriptHealth: Provider<TranscriptHealth> = provide(TranscriptHealth, [agents, project]);
