import { isAbsolute, relative } from "node:path";
import { type Lazy, type Provider, provide } from "../../base/container.ts";
import type { Project } from "../../base/places/project.ts";
import { printable } from "../../base/wording.ts";
import { type MatchTable, matchFile, valueIn } from "../../model/lessons/look-up.ts";
import type { HookEvent } from "../../ports/agent/hooks.ts";
import { project } from "../../workspace/context.ts";
import { heavy } from "../../workspace/heavy.ts";
import { marks, type SessionMarks } from "../../workspace/state/session-marks.ts";
import { granted, LEAD, listOf, type Note, type Offer, priced } from "./allowance.ts";
import type { RecallBuilder } from "./builder.ts";
import type { KnownBuilder } from "./known-builder.ts";
import { savedTable } from "./saved-table.ts";
import { type RecallSources, recallSources } from "./sources.ts";
import type { Reminder } from "./table.ts";

export type RecallEvent = Extract<HookEvent, { type: "prompt" | "before-action" | "action-failed" }>;

const MOST_FOR_A_FILE = 3;

/** Reminds a session of what bears on its prompt, its next action or its error. */
export class Recall {
  constructor(
    private readonly project: Project,
    private readonly sources: RecallSources,
    private readonly marks: SessionMarks,
    private readonly builder: Lazy<RecallBuilder>,
    private readonly knownBuilder: Lazy<KnownBuilder>,
  ) {}

  /** The best matches for this moment that the session has not heard yet. Usually there are none. */
  async remind(event: RecallEvent): Promise<string | undefined> {
    const { sessionId } = event;
    const action = event.type === "before-action" ? event.action : {};
    const files = [action.file ?? action.read ?? []].flat().flatMap((file) => this.fromRoot(event.cwd, file) ?? []);
    const urgent = (await this.urgent(event, files)).filter(({ session }) => session !== sessionId);
    const found = await (event.type === "prompt" ? this.onPrompt(event.text) : this.onFiles(files));
    if (urgent.length + found.length === 0) return undefined;

    const subagent = event.type === "prompt" ? undefined : event.subagent;
    const list = listOf(subagent);
    const earlier = this.marks.notes<Note>(sessionId, list);
    const compacted = earlier.findLast((note) => "compacted" in note)?.compacted ?? 0;
    const shown = subagent ? [] : [this.marks.read<string[]>(sessionId, "shown")].flat();
    const known = found
      .filter(({ id, session, time = 0 }) => !shown.includes(id) && (session !== sessionId || time < compacted))
      .slice(0, files.length > 0 ? MOST_FOR_A_FILE : undefined);

    // What worked is worth saying again once the command has failed in spite of the warning.
    const keyOf = ({ id, text }: Reminder): string => (event.type === "action-failed" ? `fix ${text}` : (id ?? text));
    const offer: Offer = {
      by: `${process.pid} ${performance.timeOrigin + performance.now()}`,
      files,
      urgent: priced(urgent, keyOf),
      known: priced(known, keyOf),
    };
    let keys = granted([...earlier, offer], offer.by);
    if (keys.length > 0 && this.marks.note(sessionId, list, offer))
      keys = granted(this.marks.notes(sessionId, list), offer.by);

    const said = keys.flatMap((key) => [...urgent, ...known].find((reminder) => keyOf(reminder) === key) ?? []);
    const texts = (among: Reminder[]): string[] => said.filter((each) => among.includes(each)).map(({ text }) => text);
    const lines = [...texts(urgent), ...(texts(known).length > 0 ? [LEAD, ...texts(known)] : [])];
    return lines.length > 0 ? printable(lines.join("\n")) : undefined;
  }

  /** Warnings before a command or an edit, and fixes after a failure. */
  private async urgent(event: RecallEvent, file: string[]): Promise<Reminder[]> {
    if (event.type === "prompt" || event.action.read) return [];
    const { fixesFor, warningsFor } = await import("./match.ts");
    const { sources } = this;
    const saved = savedTable(sources.liveTable);
    const live = saved?.indexOf(sources.stamp()) === 0 ? saved : await (await this.builder()).buildLive();
    const tables = { live, past: sources.pastTables };
    const found =
      event.type === "before-action"
        ? warningsFor(tables, { command: event.action.command, file })
        : fixesFor(tables, event.action, event.error);
    return [...new Map(found.map((reminder) => [reminder.text, reminder])).values()];
  }

  private async onPrompt(prompt: string): Promise<Reminder[]> {
    const { matchPrompt } = await import("../../model/lessons/match.ts");
    return this.known((table) => matchPrompt(table, prompt));
  }

  private async onFiles(files: string[]): Promise<Reminder[]> {
    return files.length > 0 ? this.known((table) => files.flatMap((file) => matchFile<Reminder>(table, file))) : [];
  }

  private async known(match: (table: MatchTable) => Reminder[] | Promise<Reminder[]>): Promise<Reminder[]> {
    const { sources } = this;
    const saved = savedTable(sources.knownTable);
    if (saved && valueIn(saved, "stamp") === sources.knownStamp()) {
      const found = await match(saved);
      // The stamp does not notice a digest that was edited in place.
      if (found.every(({ digest }) => !digest || sources.digestStamp(digest[0]) === digest[1])) return found;
    }
    return match(await (await this.knownBuilder()).update());
  }

  /** With forward slashes. Undefined for a file outside the project. */
  private fromRoot(cwd: string, file: string): string | undefined {
    // The client may spell the project's path through a symbolic link.
    const paths = isAbsolute(file) ? [this.project.root, cwd].map((root) => relative(root, file)) : [file];
    return paths.find((path) => !path.startsWith(".."))?.replaceAll("\\", "/");
  }
}

export const recall: Provider<Recall> = provide(Recall, [
  project,
  recallSources,
  marks,
  heavy(async () => (await import("./builder.ts")).recallBuilder),
  heavy(async () => (await import("./known-builder.ts")).knownBuilder),
]);
