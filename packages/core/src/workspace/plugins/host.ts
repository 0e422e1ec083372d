import { CprError } from "../../base/errors.ts";
import type { Environment } from "../../base/places/home.ts";
import type { DocumentSchema } from "../../model/documents/schema.ts";
import type { Contributions, Plugin } from "../../ports/plugin.ts";

/** A plugin that says in advance what it contributes, so that it is loaded only when one of those is used. */
export interface LazyPlugin {
  provides: { [Kind in keyof Contributions]?: string[] };
  /**
   * For an agent: a file or folder that exists once it has had a session. Until then no other agent's hook loads it.
   * Empty if cpr reads none of its sessions.
   */
  sessionsIn?(env: Environment): string;
  load(): Promise<{ default: Plugin }>;
}

const NOUNS: Record<keyof Contributions, string> = {
  storage: "kind of remote",
  compressors: "compressor",
  tokenizers: "tokenizer",
  indexes: "search index",
  extractors: "lesson extractor",
  agents: "agent",
};

export class PluginHost {
  constructor(
    private readonly builtIn: LazyPlugin[],
    /** From `.cprrc`. Their contributions win over built-in ones of the same name. */
    private readonly outside: Plugin[] = [],
    /** One message for each plugin in `.cprrc` that was not loaded. */
    readonly problems: string[] = [],
  ) {}

  get schemas(): DocumentSchema[] {
    return this.outside.flatMap((plugin) => plugin.schemas ?? []);
  }

  names(kind: keyof Contributions): string[] {
    const outside = this.outside.flatMap((plugin) => Object.keys(plugin[kind] ?? {}));
    return [...new Set([...this.builtIn.flatMap(({ provides }) => provides[kind] ?? []), ...outside])];
  }

  /** Where a built-in agent says that its sessions are, unless a plugin has taken its name. */
  sessionsOf(agent: string, env: Environment): string | undefined {
    if (!this.isBuiltIn("agents", agent)) return undefined;
    return this.builtIn.find(({ provides }) => provides.agents?.includes(agent))?.sessionsIn?.(env);
  }

  /** What outside code made is never cached: any file that it imports may have been edited since. */
  isBuiltIn(kind: keyof Contributions, name: string): boolean {
    return !this.outside.some((plugin) => Object.hasOwn(plugin[kind] ?? {}, name));
  }

  async get<Kind extends keyof Contributions>(kind: Kind, name: string): Promise<Contributions[Kind]> {
    const plugin =
      this.outside.find((candidate) => Object.hasOwn(candidate[kind] ?? {}, name)) ??
      (await this.builtIn.find(({ provides }) => provides[kind]?.includes(name))?.load())?.default;
    const found = plugin?.[kind]?.[name];
    if (found) return found as Contributions[Kind];
    const unknown = `Unknown ${NOUNS[kind]} "${name}". Known: ${this.names(kind).join(", ")}.`;
    throw new CprError([unknown, ...this.problems].join(" "));
  }
}
