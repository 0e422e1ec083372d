import { type Provider, provide } from "../../base/container.ts";
import { messageOf } from "../../base/errors.ts";
import { type Clock, timestamp, utcDay } from "../../base/time.ts";
import { oneLine, shorten } from "../../base/wording.ts";
import { lineEnding, splitLines } from "../../model/documents/lines.ts";
import { escapeMarks } from "../../model/documents/stamp.ts";
import { withoutPrivateText } from "../../model/secrets/private-text.ts";
import type { Redacted } from "../../model/secrets/redact.ts";
import { type FileRef, SPACES, type Space, vaultFolder } from "../../model/spaces.ts";
import { type Identity, identity } from "../config/identity.ts";
import { clock } from "../context.ts";
import { formatEvent, type MemoryEvent, parseEvent } from "./event.ts";
import { files, type MemoryFiles } from "./files.ts";
import { Standing } from "./standing.ts";

const MAX_TEXT = 500;

export interface NewEvent {
  action: string;
  /** It is put on one line and cut to 500 characters. */
  text: Redacted;
  /** For an event that comes from a source, such as a transcript: adding the same id and time again does nothing. */
  id?: string;
  time?: Date;
}

export type LoggedEvent = MemoryEvent & { space: Space; gone?: true };

export interface EventQuery {
  limit?: number;
  spaces?: readonly Space[];
  where?(event: LoggedEvent): boolean;
  /** Also the events that quote what has since been deleted or reworded, marked `gone`. */
  withGone?: boolean;
  /** Told of each file that cannot be read. It is skipped. */
  onProblem?(message: string): void;
}

/** The changelog: one file a day in each space. An event goes in the space of its change. */
export class EventLog {
  constructor(
    private readonly files: MemoryFiles,
    private readonly identity: Identity,
    private readonly clock: Clock,
  ) {}

  async add(space: Space, { action, text, id, time: date = this.clock() }: NewEvent): Promise<void> {
    const { randomId } = await import("../../model/documents/ids.ts");
    const time = timestamp(date);
    const short = shorten(escapeMarks(oneLine(text)), MAX_TEXT);
    const { author, machine } = this.identity;
    const line = formatEvent({ id: id ?? randomId(), time, author, machine, action, text: short });
    // Named by the UTC day, so that machines in different zones put the same event in the same file.
    const day = utcDay(date);
    await this.files.update(
      { space, path: `${vaultFolder(space, "events")}/${day}.md` },
      (log = `# Events ${day}\n\n`) => {
        if (id && log.includes(`<!-- cpr:${id} `)) return undefined;
        const ending = lineEnding(log);
        return `${log}${/[^\r\n]$/.test(log) ? ending : ""}${line}${ending}`;
      },
    );
  }

  /** Newest first. Only as many days are read as the limit needs. */
  recent({
    limit = Number.POSITIVE_INFINITY,
    spaces = SPACES,
    where,
    withGone,
    onProblem,
  }: EventQuery = {}): LoggedEvent[] {
    const days = new Map<string, FileRef[]>();
    for (const file of spaces.flatMap((space) => this.files.list(space, vaultFolder(space, "events")))) {
      const day = file.path.slice(file.path.lastIndexOf("/") + 1);
      days.set(day, [...(days.get(day) ?? []), file]);
    }
    const events: LoggedEvent[] = [];
    const standing = new Map(spaces.map((space) => [space, new Standing(this.files, space)]));
    for (const day of [...days.keys()].sort().reverse()) {
      if (events.length >= limit) break;
      for (const file of days.get(day) ?? []) {
        try {
          for (const event of this.eventsIn(file)) {
            if (where && !where(event)) continue;
            if (standing.get(file.space)?.holds(event)) events.push(event);
            else if (withGone) events.push({ ...event, gone: true });
          }
        } catch (error) {
          onProblem?.(messageOf(error));
        }
      }
    }
    return events.sort((a, b) => Date.parse(b.time) - Date.parse(a.time)).slice(0, limit);
  }

  private eventsIn(file: FileRef): LoggedEvent[] {
    const events = splitLines(withoutPrivateText(this.files.read(file) ?? "", true)).flatMap(
      ({ text }) => parseEvent(text) ?? [],
    );
    return events.reverse().map((event) => ({ ...event, space: file.space }));
  }
}

export const events: Provider<EventLog> = provide(EventLog, [files, identity, clock]);
