import { type Provider, provide } from "../../base/container.ts";
import type { Home } from "../../base/places/home.ts";
import { changedParts, idsShown, toldAfter, toldBy } from "../../features/brief/changes.ts";
import type { Given } from "../../features/brief/ready/start-notes.ts";
import type { Brief } from "../../features/brief/render.ts";
import type { ReplyRoom } from "../../features/brief/renderer.ts";
import type { Configuration } from "../../model/settings.ts";
import { unknownNotice } from "../../workspace/config/unknown.ts";
import { configuration, home } from "../../workspace/context.ts";
import { type BriefOptions, type FullBrief, fullBrief, TITLE } from "../brief.ts";

const CHANGES_TITLE = "# cpr memory: what changed since the brief above";

/** What to say to a session, which may be nothing, and all that it then knows. */
export interface Telling extends Given {
  text: string;
}

const textOf = ({ shown, text }: Brief): string => (shown.length > 0 ? text : "");

/** Makes the brief that a session's start prints. */
export class Teller {
  constructor(
    private readonly configuration: Configuration,
    private readonly home: Home,
    private readonly full: FullBrief,
  ) {}

  /** With an `earlier` one in the context, only what has changed since, which has to fit `room`. */
  async tell(asked: BriefOptions, earlier?: Given, room: ReplyRoom | undefined = asked.room): Promise<Telling> {
    const { full } = this;
    const notices = [unknownNotice(this.configuration.unknown, this.home) ?? [], asked.notices ?? []].flat();
    const options = { delivered: true, ...asked, notices };
    const parts = await full.parts(options);
    const brief = await full.render(TITLE, parts, options);
    if (!earlier) return { text: textOf(brief), told: toldBy(brief), shown: [...new Set(idsShown(brief))] };
    const changed = changedParts(parts, brief, earlier.told, options.reader);
    return {
      text: textOf(await full.render(CHANGES_TITLE, changed, { ...options, room })),
      told: toldAfter(parts, brief, earlier.told),
      shown: [...new Set([...earlier.shown, ...idsShown(brief)])],
    };
  }
}

export const teller: Provider<Teller> = provide(Teller, [configuration, home, fullBrief]);
