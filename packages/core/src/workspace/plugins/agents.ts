import { existsSync } from "node:fs";
import { type Provider, provide } from "../../base/container.ts";
import { isExpected } from "../../base/errors.ts";
import type { Environment } from "../../base/places/home.ts";
import type { Agent } from "../../ports/agent/agent.ts";
import type { TranscriptSource } from "../../ports/agent/transcripts.ts";
import { environment, plugins } from "../context.ts";
import type { PluginHost } from "./host.ts";
import type { AllInstructions } from "./instructions.ts";

export interface NamedAgent {
  name: string;
  title: string;
  agent: Agent;
}

/** The command line that reopens a log's session, if its agent has one. */
export type Reopen = (agent: string | undefined, sessionId: string) => string | undefined;

/**
 * Every agent, built in or from a plugin. A hook may call `get`, `source`, `sources` and `reopener`, which
 * leave alone a built-in agent that has no sessions on this machine. The others load them all.
 */
export class Agents {
  constructor(
    private readonly host: PluginHost,
    readonly env: Environment,
  ) {}

  async get(name: string): Promise<NamedAgent> {
    const agent = await this.host.get("agents", name);
    return { name, title: agent.title ?? name, agent };
  }

  /** The built-in ones come first, and the first of those stands in where no agent is known. */
  all(): Promise<NamedAgent[]> {
    return Promise.all(this.host.names("agents").map((name) => this.get(name)));
  }

  /** Of the agents that are `able`, those that this user has, or else the first. */
  async detected(able: (agent: Agent) => unknown = Boolean): Promise<NamedAgent[]> {
    const all = (await this.all()).filter(({ agent }) => able(agent));
    const found = all.filter(({ agent }) => agent.detect?.(this.env));
    return found.length > 0 ? found : all.slice(0, 1);
  }

  /** The session whose shell runs this command. */
  async currentSession(): Promise<{ agent: string; sessionId: string } | undefined> {
    for (const { name, agent } of await this.all()) {
      const sessionId = agent.currentSession?.(this.env);
      if (sessionId) return { agent: name, sessionId };
    }
    return undefined;
  }

  /** Undefined for an agent that has no transcripts. */
  async source(name: string): Promise<TranscriptSource | undefined> {
    return (await this.get(name)).agent.transcripts?.(this.env);
  }

  /**
   * The transcripts of the agents that may have sessions here, by name; with `all`, for a file from elsewhere, of every
   * agent. One that fails to load is left out, so that it does not stop the others. `cpr doctor` reports it.
   */
  async sources({ all = false }: { all?: boolean } = {}): Promise<Map<string, TranscriptSource>> {
    const sources = new Map<string, TranscriptSource>();
    for (const name of all ? this.host.names("agents") : this.withSessions()) {
      try {
        const source = await this.source(name);
        if (source) sources.set(name, source);
      } catch (error) {
        if (!isExpected(error)) throw error;
      }
    }
    return sources;
  }

  /** A session can be reopened only where its agent has sessions. A log that names no agent is the first one's. */
  async reopener(): Promise<Reopen> {
    const here = await Promise.all(this.withSessions().map((name) => this.get(name)));
    const [first] = this.host.names("agents");
    return (agent, sessionId) => here.find(({ name }) => name === (agent ?? first))?.agent.reopenCommand?.(sessionId);
  }

  async instructions(): Promise<AllInstructions> {
    return (await import("./instructions.ts")).allInstructions(this);
  }

  private withSessions(): string[] {
    return this.host.names("agents").filter((name) => {
      const path = this.host.sessionsOf(name, this.env);
      return path === undefined || existsSync(path);
    });
  }
}

export const agents: Provider<Agents> = provide(Agents, [plugins, environment]);
