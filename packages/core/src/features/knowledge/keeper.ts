import { mkdirSync } from "node:fs";
import { type Provider, provide } from "../../base/container.ts";
import { CprError, UsageError } from "../../base/errors.ts";
import { type Clock, dayOf, timestamp } from "../../base/time.ts";
import { oneLine } from "../../base/wording.ts";
import { parseDocument } from "../../model/documents/document.ts";
import { derivedId, randomId } from "../../model/documents/ids.ts";
import { parseRate, type StatedRate } from "../../model/documents/schemas/knowledge.ts";
import type { Use } from "../../model/knowledge/entries.ts";
import { type Described, knowledgeTemplate } from "../../model/knowledge/format.ts";
import { redact } from "../../model/secrets/redact.ts";
import { type FileRef, type Space, slugOf, subjectSlug } from "../../model/spaces.ts";
import { cleanOrEmpty, gistOf } from "../../workspace/archive/supplied.ts";
import { type Identity, identity } from "../../workspace/config/identity.ts";
import { clock } from "../../workspace/context.ts";
import { cleanFields, cleanText } from "../../workspace/memory/entry-text.ts";
import { type EventLog, events } from "../../workspace/memory/event-log.ts";
import { files, type MemoryFiles } from "../../workspace/memory/files.ts";
import { domainOf, type Filed, KINDS, type Kind, readLibrary } from "../../workspace/memory/knowledge-library.ts";
import { type MemoryReader, newReader } from "../../workspace/memory/reader.ts";
import { noteWritten } from "../../workspace/memory/unsynced.ts";
import { recordUse } from "./edit.ts";

const DEFAULT_DOMAIN = "general";

export interface Occasion {
  /** Without them, an entry is looked for everywhere, and a new one is shared and `general`. */
  domain?: string;
  space?: Space;
  sessionId?: string;
  note?: string;
}

export interface PatternUse {
  /** The pattern's name, or the id of one that exists. */
  name: string;
  success: boolean;
  prompt?: string;
  context?: string;
  gotcha?: string;
  /** Such as `95%` or `19/20`. */
  rate?: string;
}

export interface FailedTry {
  name: string;
  problem?: string;
  solution?: string;
  timeWasted?: string;
  context?: string;
}

function statedRate(written: string | undefined): StatedRate | undefined {
  const rate = written === undefined ? undefined : parseRate(written.trim());
  if (written !== undefined && !rate) throw new UsageError("The success rate must be from 0% to 100%, or like 19/20.");
  return rate;
}

/** Records patterns that worked and attempts that failed. */
export class KnowledgeKeeper {
  constructor(
    private readonly files: MemoryFiles,
    private readonly reader: () => MemoryReader,
    private readonly events: EventLog,
    private readonly identity: Identity,
    private readonly clock: Clock,
  ) {}

  /** Creates the folders and names them. Recording does not need this. */
  init(space: Space): string[] {
    return Object.values(KINDS).map(({ folder: path }) => {
      mkdirSync(this.files.absolute({ space, path }), { recursive: true });
      return this.files.label({ space, path });
    });
  }

  async usePattern({ name, success, rate, ...typed }: PatternUse, occasion: Occasion = {}): Promise<Filed> {
    const stated = statedRate(rate);
    const item = { ...(await cleanFields(typed)), kind: "pattern", name, stated } as const;
    const missing = item.prompt ? undefined : "Give --prompt to start it";
    return this.record(item, { success, stated }, occasion, missing);
  }

  async addFailure({ name, ...typed }: FailedTry, occasion: Occasion = {}): Promise<Filed> {
    const item = { ...(await cleanFields(typed)), kind: "failure", name, date: dayOf(this.clock()) } as const;
    const missing = item.problem || item.solution ? undefined : "Give --problem or --solution to start it";
    return this.record(item, { success: false }, occasion, missing);
  }

  /** `missing` says what a new entry would lack. */
  private async record(
    described: Described,
    outcome: Pick<Use, "success" | "stated">,
    { space, sessionId, ...typed }: Occasion,
    missing: string | undefined,
  ): Promise<Filed> {
    const { kind } = described;
    const wanted = oneLine(await cleanText(described.name));
    const domain = typed.domain === undefined ? undefined : subjectSlug(await cleanOrEmpty(typed.domain));
    if (domain === "") throw new UsageError("A domain's name needs a letter or a digit.");
    // Format 1 has files that are named without the signs, such as `c.md` for C++. Only a use of an entry goes there.
    const signless = missing && typed.domain ? slugOf(typed.domain) : undefined;
    const known =
      (await this.find(kind, wanted, domain, space)) ??
      (signless ? await this.find(kind, wanted, signless, space) : undefined);
    if (!known && missing) {
      throw new UsageError(`There is no ${kind} "${wanted}" yet. ${missing}, or see \`cpr knowledge list\`.`);
    }
    const item = { ...described, name: known?.name ?? wanted };
    const file = known?.file ?? this.fileFor(kind, domain ?? DEFAULT_DOMAIN, space ?? "shared");
    const session = sessionId && derivedId(sessionId);
    const use = { ...outcome, time: timestamp(this.clock()), session, note: await cleanOrEmpty(typed.note) };
    const { author } = this.identity;

    return this.files.locked(file.space, async () => {
      const before = parseDocument(
        KINDS[kind].schema,
        this.files.read(file) ?? knowledgeTemplate(kind, domainOf(file)),
      );
      const after = recordUse(before, item, use, () => ({ id: randomId(), author }));
      this.files.write(file, after.source);
      noteWritten(this.files, file, before, after);
      const action = `knowledge.${use.success ? "success" : "failure"}`;
      await this.events.add(file.space, { action, text: await redact(`${domainOf(file)}: ${item.name}`) });
      const recorded = await this.find(kind, item.name, subjectSlug(domainOf(file)), file.space);
      if (!recorded) {
        throw new CprError(
          `The ${kind} was written to ${this.files.label(file)}, but a <private> there hides it. \`cpr lint\` names the line.`,
        );
      }
      return recorded;
    });
  }

  private async find(
    kind: Kind,
    name: string,
    domain: string | undefined,
    space: Space | undefined,
  ): Promise<Filed | undefined> {
    const all = (await readLibrary(this.reader(), kind, space && [space])).filter(
      (item) =>
        (item.id === name || gistOf(item.name) === gistOf(name)) && (!domain || subjectSlug(item.domain) === domain),
    );
    const nearest = all.filter(({ file }) => file.space === all[0]?.file.space);
    if (nearest.length > 1) {
      const domains = nearest.map((item) => item.domain).join(", ");
      throw new UsageError(`The ${kind} "${name}" is in several domains (${domains}). Choose one with --domain.`);
    }
    return nearest[0];
  }

  /** A file that someone named `Auth.md` is the domain `auth`. */
  private fileFor(kind: Kind, domain: string, space: Space): FileRef {
    const { folder } = KINDS[kind];
    const named = this.files
      .list(space, folder)
      .find((file) => file.path.endsWith(".md") && subjectSlug(domainOf(file)) === domain);
    return named ?? { space, path: `${folder}/${domain}.md` };
  }
}

export const knowledgeKeeper: Provider<KnowledgeKeeper> = provide(KnowledgeKeeper, [
  files,
  newReader,
  events,
  identity,
  clock,
]);
