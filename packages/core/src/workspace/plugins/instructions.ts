import { realPath } from "../../base/files/paths.ts";
import type { Outline } from "../../model/documents/outline.ts";
import type { AgentInstructions, InstructionFile, Instructions, SessionPlace } from "../../ports/agent/instructions.ts";
import type { Agents } from "./agents.ts";

interface Reader {
  title: string;
  /** It runs this command or, if none does, this user has it. */
  inUse: boolean;
  rules: AgentInstructions;
}

const distinct = <T>(values: T[]): T[] => [...new Set(values)];

/** Agents share files, often through links. The first to list one describes it. */
function eachOnce(files: InstructionFile[]): InstructionFile[] {
  const real = files.map(({ absolute }) => realPath(absolute));
  return files.filter((_, index) => real.indexOf(real[index] as string) === index);
}

/** The instruction files of all agents together. */
export class AllInstructions {
  constructor(private readonly readers: Reader[]) {}

  /** The files to write for the agents in use, as paths from a folder, best first. */
  get names(): string[] {
    return distinct(this.inUse.flatMap(({ rules }) => rules.names));
  }

  /** Folders, from the project root, where a new instruction file may appear. */
  get folders(): string[] {
    return distinct(this.readers.flatMap(({ rules }) => rules.folders));
  }

  /** The project's own files, whichever agent reads them, and whether or not at the start. */
  inProject(root: string): InstructionFile[] {
    return eachOnce(this.readers.flatMap(({ rules }) => rules.list(root).files));
  }

  /**
   * What one session loads. It is a session of the first agent in use that has instructions in this project, and `title`
   * names that agent. Files that only other agents read are listed too, as not loaded at the start.
   */
  ofSession(root: string, place: SessionPlace): Instructions & { title: string } {
    const lists = this.inUse.map((reader) => ({ reader, ...reader.rules.list(root, place) }));
    const chosen =
      lists.find(({ files }) => files.some(({ scope, atStart }) => atStart && scope !== "user")) ?? lists[0];
    const own = new Set(chosen?.reader.rules.list(root).files.map(({ path }) => path));
    const others = this.inProject(root).flatMap((file) => (own.has(file.path) ? [] : { ...file, atStart: false }));
    const { files = [], problems = [], outside = [], reader } = chosen ?? {};
    return { title: reader?.title ?? "The agent", files: eachOnce([...files, ...others]), problems, outside };
  }

  importLines(file: string, outline: Outline): number[] {
    return distinct(this.readers.flatMap(({ rules }) => rules.importLines?.(file, outline) ?? []));
  }

  isPersonal(file: string): boolean {
    return this.readers.some(({ rules }) => rules.isPersonal?.(file));
  }

  private get inUse(): Reader[] {
    const used = this.readers.filter(({ inUse }) => inUse);
    return used.length > 0 ? used : this.readers.slice(0, 1);
  }
}

export async function allInstructions(agents: Agents): Promise<AllInstructions> {
  const current = await agents.currentSession();
  const used = current
    ? [current.agent]
    : (await agents.detected(({ instructions }) => instructions)).map(({ name }) => name);
  const readers: Reader[] = [];
  for (const { name, title, agent } of await agents.all()) {
    const rules = await agent.instructions?.(agents.env);
    if (rules) readers.push({ title, inUse: used.includes(name), rules });
  }
  return new AllInstructions(readers);
}
