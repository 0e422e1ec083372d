import { type Provider, provide } from "../../base/container.ts";
import { CprError, UsageError } from "../../base/errors.ts";
import { settle } from "../../model/edits/settle.ts";
import { sensitiveLines } from "../../workspace/archive/unmovable.ts";
import { type Identity, identity } from "../../workspace/config/identity.ts";
import { conflictsInFile, type FiledConflict, readConflicts } from "../../workspace/memory/conflicts.ts";
import { documents, type MemoryDocuments } from "../../workspace/memory/documents.ts";
import { cleanLine } from "../../workspace/memory/entry-text.ts";
import { type EventLog, events } from "../../workspace/memory/event-log.ts";
import { files, type MemoryFiles } from "../../workspace/memory/files.ts";
import { type NewReader, newReader } from "../../workspace/memory/reader.ts";

export interface Version {
  /** What `--keep` calls it, from 1. */
  number: number;
  /** Who wrote what sets it apart, if that is known. */
  author?: string;
  text: string;
}

export interface OpenConflict {
  id: string;
  path: string;
  line: number;
  versions: Version[];
}

export interface Resolved {
  id: string;
  path: string;
  kept: Version;
  dropped: Version[];
}

/** `choice` is a version's number, its author, `mine` or `theirs`. */
function chosenAmong(versions: Version[], choice: string, me: string): Version {
  const isBy = ({ author }: Version, name: string): boolean =>
    `, ${author}, `.toLowerCase().includes(`, ${name}, `.toLowerCase());
  const [first, second] = versions.filter((version) => {
    if (choice === "mine" || choice === "theirs") return isBy(version, me) === (choice === "mine");
    return choice === String(version.number) || isBy(version, choice);
  });
  if (first && !second) return first;
  throw new UsageError(
    `${first ? "More than one" : "No"} version is "${choice}". Nothing was changed. Give its number, 1 to ${versions.length}, from \`cpr conflicts\`.`,
  );
}

/** Shows what sync could not merge, and keeps one version of it. */
export class Conflicts {
  constructor(
    private readonly files: MemoryFiles,
    private readonly documents: MemoryDocuments,
    private readonly events: EventLog,
    private readonly identity: Identity,
    private readonly newReader: NewReader,
  ) {}

  /** `problems` names the files that could not be read. */
  async list(): Promise<{ conflicts: OpenConflict[]; problems: string[] }> {
    const reader = this.newReader();
    const found = await readConflicts(this.files, reader);
    return { conflicts: found.map((each) => this.describe(each)), problems: reader.problems };
  }

  async find(id: string): Promise<OpenConflict> {
    return this.describe(await this.filed(id));
  }

  /** With `seen`, nothing changes unless those are still the versions: a sync may have come while a person was choosing. */
  async resolve(id: string, choice: string, seen?: Version[]): Promise<Resolved> {
    const found = await this.filed(id);
    const { path, versions } = this.describe(found);
    const kept = chosenAmong(versions, choice, this.identity.author);
    const wordsOf = (all: { text: string }[] = []): string => all.map(({ text }) => text).join("\0");
    const { file } = found;
    await this.files.locked(file.space, async () => {
      const now = (await conflictsInFile(this.newReader("fail"), file)).find((each) => each.id === found.id);
      const winner = now?.versions[kept.number - 1];
      if (!now || !winner || wordsOf(now.versions) !== wordsOf(seen ?? versions))
        throw new CprError(`${path} changed meanwhile. Nothing was changed: look again with \`cpr conflicts\`.`);
      const stored = this.documents.read(file);
      const isRemoved = (line: number): boolean =>
        now.versions.some((each) => each !== winner && line >= each.from && line < each.to);
      if ([...(await sensitiveLines(stored.source))].some(isRemoved))
        throw new CprError(
          `The other version holds a secret or <private> text, of which history has no copy. Edit ${path} by hand.`,
        );
      this.files.write(file, settle(stored, now.versions, winner).source);
      await this.events.add(file.space, { action: "resolve", text: await cleanLine(`conflict ${found.id}`) });
    });
    return { id: found.id, path, kept, dropped: versions.filter((version) => version !== kept) };
  }

  private async filed(id: string): Promise<FiledConflict> {
    const all = await readConflicts(this.files, this.newReader());
    const found = all.find((each) => each.id === id.toLowerCase().replace(/^cpr:/, ""));
    if (!found) throw new CprError(`No conflict has the id "${id}". \`cpr conflicts\` lists them.`);
    return found;
  }

  private describe({ id, file, line, versions }: FiledConflict): OpenConflict {
    const numbered = versions.map(({ author, text }, index) => ({ number: index + 1, author, text }));
    return { id, path: this.files.label(file), line, versions: numbered };
  }
}

export const conflicts: Provider<Conflicts> = provide(Conflicts, [files, documents, events, identity, newReader]);
