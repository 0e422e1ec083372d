import { isExpected } from "../../base/errors.ts";
import { type FileRef, isCorrections, type Space, vaultFolder } from "../../model/spaces.ts";
import type { MemoryEvent } from "./event.ts";
import type { MemoryFiles } from "./files.ts";
import { withoutPhrases } from "./recap-phrases.ts";
import { Wordings } from "./wordings.ts";

/** Folders that record what happened, in which no entry is kept. */
const RECORDS = /^(?:vault\/)?(?:events|sessions|raw|archive\/imported)$/;

/**
 * Events and composed recaps copy the words of entries, and an entry is deleted or reworded by hand, unseen. So whether
 * a copy still stands is found from the files themselves. They are read once, and only when needed.
 */
export class Standing {
  private readonly read: Partial<Record<"main" | "rest" | "events", Wordings>> = {};

  constructor(
    private readonly files: MemoryFiles,
    private readonly space: Space,
  ) {}

  /** False if the event quotes words, or names a file, that the space does not have. */
  holds({ action, text }: Pick<MemoryEvent, "action" | "text">): boolean {
    const says = (words: string): boolean => this.any((wordings) => wordings.says(words));
    switch (action.split(".")[0]) {
      case "remember":
      case "edit":
      case "todo":
      case "decide":
      case "note":
      case "scratch":
        return says(text);
      case "recap":
        return says(text) && this.current(text) === text;
      case "knowledge":
        return this.any((wordings) => wordings.mentions(text.replace(/^.*?: /, "")));
      // A plugin lays its entries out as it likes.
      case "record":
        return this.any((wordings) => wordings.mentions(text));
      case "compress": {
        const [, topic = "", name] = /^(.*) \(.*\/([^/]+)\)$/.exec(text) ?? [];
        return this.text(`${vaultFolder(this.space, "sessions")}/${name}`)?.includes(topic) ?? false;
      }
      case "restore":
        return text.split(", ").every((path) => path.endsWith("…") || this.text(path) !== undefined);
      default:
        return true;
    }
  }

  /** The text, without what its composed recaps took from entries that are gone. What was typed into one stays. */
  current(text: string): string {
    const isKept = (words: string): boolean => this.any((wordings) => wordings.mentions(words));
    return withoutPhrases(text, (phrase) => {
      // A blocked task has its reason in brackets.
      const parts = /^(.+?) \((.+?)\)?$/.exec(phrase)?.slice(1) ?? [phrase];
      if (isKept(phrase) || parts.every(isKept)) return false;
      this.read.events ??= this.wordingsOf(this.files.list(this.space, vaultFolder(this.space, "events")));
      return this.read.events.mentions(parts[0] ?? phrase);
    });
  }

  private any(test: (wordings: Wordings) => boolean): boolean {
    const { files, space, read } = this;
    read.main ??= this.wordingsOf(files.list(space, "", () => false).filter((file) => !isCorrections(file)));
    if (test(read.main)) return true;
    read.rest ??= this.wordingsOf(
      files.list(space, "", (folder) => !RECORDS.test(folder)).filter(({ path }) => path.includes("/")),
    );
    return test(read.rest);
  }

  private wordingsOf(files: FileRef[]): Wordings {
    return new Wordings(files.map(({ path }) => this.text(path) ?? ""));
  }

  /** Whoever reads a file for its own sake reports that it cannot be read. */
  private text(path: string): string | undefined {
    try {
      return this.files.read({ space: this.space, path });
    } catch (error) {
      if (!isExpected(error)) throw error;
      return undefined;
    }
  }
}
