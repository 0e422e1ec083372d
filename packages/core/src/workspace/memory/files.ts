import { existsSync, lstatSync } from "node:fs";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { type Provider, provide } from "../../base/container.ts";
import { CprError } from "../../base/errors.ts";
import { makeFolder } from "../../base/files/privacy.ts";
import { entriesIn, ifPresent, readText } from "../../base/files/read.ts";
import { removeLeftovers, writeAtomic } from "../../base/files/write.ts";
import type { Home } from "../../base/places/home.ts";
import type { Project } from "../../base/places/project.ts";
import { checkLimits } from "../../model/documents/limits.ts";
import { belongsTo, type FileRef, type Space } from "../../model/spaces.ts";
import { home, outboxes, project } from "../context.ts";
import type { Outbox, Outboxes } from "../state/outbox.ts";
import { isLeftover } from "./leftovers.ts";
import { noteCreated, syncDir } from "./sync-location.ts";

/** The memory files of one project and its user, as text. Symbolic links inside a space are never followed. */
export class MemoryFiles {
  /** How many files this object has written. */
  changes = 0;

  constructor(
    private readonly project: Pick<Project, "root" | "memoryDir" | "stateDir">,
    private readonly home: Pick<Home, "userDir" | "stateDir">,
    private readonly outboxes?: Outboxes,
  ) {}

  folder(space: Space): string {
    if (space === "user") return this.home.userDir;
    return space === "private" ? join(this.project.memoryDir, "private") : this.project.memoryDir;
  }

  /** Where the space's locks, caches and sync history go. The shared and private spaces have the same one. */
  stateDir(space: Space): string {
    return space === "user" ? this.home.stateDir : this.project.stateDir;
  }

  /** Where sync keeps who wrote what. It holds for a view of the files that has its own caches, too. */
  creditsDir(): string {
    return syncDir(this.project.stateDir, "shared");
  }

  /** Where a sandbox keeps the space from being written, edits go here, and reads look here first. */
  outbox(space: Space): Outbox | undefined {
    return this.outboxes?.insteadOf(space);
  }

  absolute(file: FileRef): string {
    const outbox = this.outbox(file.space);
    return outbox?.has(file) ? outbox.path("edited", file) : join(this.folder(file.space), file.path);
  }

  /** The path to show: from the project root, such as `.cpr/TODO.md`, or absolute if it lies elsewhere. */
  label(file: FileRef): string {
    const absolute = join(this.folder(file.space), file.path);
    const inside = this.project.root + sep;
    return absolute.startsWith(inside) ? absolute.slice(inside.length).replaceAll(sep, "/") : absolute;
  }

  /** The memory file that a person means: a label, an absolute path, a path from `.cpr/`, or `user/…`. */
  locate(typed: string): FileRef | undefined {
    const { memoryDir } = this.project;
    const short = typed.replaceAll("\\", "/").replace(/^(?:\.\.?\/)*\.cpr\//, "");
    const inUser = /^user\/|^PROFILE\.md$/.test(short) && !existsSync(resolve(memoryDir, short));
    const absolute = inUser ? resolve(this.home.userDir, short.replace(/^user\//, "")) : resolve(memoryDir, short);
    for (const space of ["private", "shared", "user"] as const) {
      const path = relative(this.folder(space), absolute).replaceAll(sep, "/");
      if (!isAbsolute(path) && belongsTo(space, path)) return { space, path };
    }
    return undefined;
  }

  /** Every memory file of a space, or of one of its folders, sorted by path. `enters` chooses among the folders below. */
  list(space: Space, under = "", enters?: (folder: string) => boolean): FileRef[] {
    return this.walk(space, under, enters).memory;
  }

  /** The copies that editors, merge tools and sync clients left in a space. Hidden ones are those tools' own business. */
  leftovers(space: Space): FileRef[] {
    return this.walk(space).leftovers;
  }

  /** Both lists, from one look at the folders. */
  walk(
    space: Space,
    under = "",
    enters = (_folder: string): boolean => true,
  ): Record<"memory" | "leftovers", FileRef[]> {
    const memory: string[] = [];
    const leftovers: string[] = [];
    const visit = (folder: string, inLeftover: boolean): void => {
      const items = ifPresent(() => entriesIn(join(this.folder(space), folder))) ?? [];
      const names = new Set(items.map(({ name }) => name));
      for (const item of items) {
        const path = folder ? `${folder}/${item.name}` : item.name;
        const isLeft = !item.name.startsWith(".") && (inLeftover || isLeftover(item.name, names));
        if (item.isFile() && isLeft) leftovers.push(path);
        else if (!belongsTo(space, path)) continue;
        else if (item.isFile()) memory.push(path);
        else if (item.isDirectory() && enters(path)) visit(path, isLeft);
      }
    };
    if (!this.linkIn({ space, path: under })) visit(under, false);
    const waiting = this.outbox(space)?.list(space) ?? [];
    memory.push(...waiting.filter((path) => (!under || path.startsWith(`${under}/`)) && !memory.includes(path)));
    const refs = (paths: string[]): FileRef[] => paths.sort().map((path) => ({ space, path }));
    return { memory: refs(memory), leftovers: refs(leftovers) };
  }

  /** Undefined when the file is absent. One that is binary, past a limit or a link throws. */
  read(file: FileRef): string | undefined {
    const text = readText(this.checked(file), this.label(file));
    if (text !== undefined) this.checkText(file, text);
    return text;
  }

  /** Replaces a file whole. Call it inside `locked`, or use `update`. */
  write(file: FileRef, text: string): void {
    const outbox = this.outbox(file.space);
    if (file.space !== "user" && !outbox) this.create();
    const path = this.checked(file);
    this.checkText(file, text);
    if (outbox) outbox.put(file, text, () => this.read(file));
    else {
      if (!existsSync(path)) noteCreated(this.stateDir(file.space), file.space, file.path);
      writeAtomic(path, text);
    }
    this.changes++;
  }

  /** Creates `.cpr/` with the ignore file that keeps all of it out of git, and `.state/`. */
  create(): void {
    const ignore = join(this.project.memoryDir, ".gitignore");
    if (!existsSync(ignore)) writeAtomic(ignore, "*\n");
    if (!existsSync(this.project.stateDir)) makeFolder(this.project.stateDir);
  }

  /** Keeps other cpr processes from writing to the space. The shared and private spaces have one lock. It may nest. */
  async locked<T>(space: Space, work: () => T | Promise<T>, waitMs?: number): Promise<T> {
    const outbox = this.outbox(space);
    if (outbox) {
      this.outboxes?.announce();
      return outbox.writing(work, waitMs);
    }
    const { withLock } = await import("../../base/files/lock.ts");
    if (space !== "user") this.create();
    const tidy = (): void => removeLeftovers(this.folder(space === "user" ? "user" : "shared"));
    return withLock(join(this.stateDir(space), "write.lock"), work, waitMs, tidy);
  }

  /** Reads, changes and writes a file under the lock. Returning the same text, or undefined, writes nothing. */
  update(file: FileRef, change: (text: string | undefined) => string | undefined): Promise<void> {
    return this.locked(file.space, () => {
      const before = this.read(file);
      const after = change(before);
      if (after !== undefined && after !== before) this.write(file, after);
    });
  }

  /** A session quotes whatever was pasted into it, and is read line by line, so only its size is limited. */
  private checkText(file: FileRef, text: string): void {
    if (!/^(?:vault\/)?(?:sessions|raw)\//.test(file.path)) checkLimits(text, this.label(file));
  }

  private linkIn({ space, path }: FileRef): string | undefined {
    let current = space === "private" ? this.project.memoryDir : this.folder(space);
    for (const name of [...(space === "private" ? ["private"] : []), ...path.split("/").filter(Boolean)]) {
      current = join(current, name);
      const stats = lstatSync(current, { throwIfNoEntry: false });
      if (stats?.isSymbolicLink()) return current;
      if (!stats?.isDirectory()) break;
    }
    return undefined;
  }

  private checked(file: FileRef): string {
    if (!belongsTo(file.space, file.path))
      throw new CprError(`${file.path} is not a path in the ${file.space} memory.`);
    const link = this.linkIn(file);
    if (link) throw new CprError(`${link} is a symbolic link, which cpr does not follow. Put the file itself there.`);
    return this.absolute(file);
  }
}

export const files: Provider<MemoryFiles> = provide(MemoryFiles, [project, home, outboxes]);
