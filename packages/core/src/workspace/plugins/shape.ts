import { SchemaRegistry } from "../../model/documents/registry.ts";
import type { DocumentSchema } from "../../model/documents/schema.ts";
import { belongsTo } from "../../model/spaces.ts";
import type { Agent } from "../../ports/agent/agent.ts";
import type { HookProtocol } from "../../ports/agent/hooks.ts";
import { API_VERSION, type Contributions, type Plugin } from "../../ports/plugin.ts";

// Hooks load plugins, so these checks do without zod.
type Rule = [expected: string, holds: (value: unknown) => boolean];

const isText = (value: unknown): value is string => typeof value === "string" && value !== "";
const isFunction = (value: unknown): boolean => typeof value === "function";
const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const isPath = (value: unknown): boolean => isText(value) && !value.includes("\\") && belongsTo("shared", value);
const optional = ([expected, holds]: Rule): Rule => [expected, (value) => value === undefined || holds(value)];

const FUNCTION: Rule = ["a function", isFunction];

const SCHEMA: Record<keyof DocumentSchema, Rule> = {
  name: ["a name", isText],
  paths: ["a list of paths inside .cpr/", (value) => Array.isArray(value) && value.length > 0 && value.every(isPath)],
  tier: ['"L1", "L2" or "L3"', (value) => value === "L1" || value === "L2" || value === "L3"],
  maxLines: optional(["a whole number above 0", (value) => Number.isInteger(value) && Number(value) > 0]),
  fields: optional(["a list of names", (value) => Array.isArray(value) && value.every(isText)]),
  opener: optional([
    "a regular expression without the g or y flag",
    (value) => value instanceof RegExp && !value.global && !value.sticky,
  ]),
  split: FUNCTION,
  lint: optional(FUNCTION),
  brief: optional(["an object with a heading", (value) => isObject(value) && isText(value.heading)]),
  record: optional(["an object with a path inside .cpr/", (value) => isObject(value) && isPath(value.path)]),
};

const isPositive = (value: unknown): boolean => typeof value === "number" && value > 0;

const AGENT: Record<keyof Agent, Rule> = {
  title: optional(["a name", isText]),
  detect: optional(FUNCTION),
  hooks: optional(["an object", isObject]),
  reopenCommand: optional(FUNCTION),
  currentSession: optional(FUNCTION),
  transcripts: optional(FUNCTION),
  setup: optional(FUNCTION),
  instructions: optional(FUNCTION),
  importSources: optional(FUNCTION),
};

const HOOKS: Record<Exclude<keyof HookProtocol, "shellStart">, Rule> = {
  replyLimit: ["a number above 0", isPositive],
  replyUnit: optional(['"characters" or "bytes"', (value) => value === "characters" || value === "bytes"]),
  deadlines: optional(["milliseconds by moment", (value) => isObject(value) && Object.values(value).every(isPositive)]),
  parse: FUNCTION,
  prepare: optional(FUNCTION),
  canReply: optional(FUNCTION),
  reply: FUNCTION,
  served: optional(FUNCTION),
};

const NAMES: Rule = ["a list of paths", (value) => Array.isArray(value) && value.every(isText)];

/** What an agent loads on demand, and so can be checked only then. */
export const AGENT_PARTS = {
  transcripts: {
    find: FUNCTION,
    identify: FUNCTION,
    list: FUNCTION,
    startedIn: FUNCTION,
    stat: FUNCTION,
    storeStamp: optional(FUNCTION),
    read: FUNCTION,
  },
  setup: {
    install: FUNCTION,
    uninstall: FUNCTION,
    renew: optional(FUNCTION),
    inspect: FUNCTION,
    consents: optional(FUNCTION),
    parseStatus: optional(FUNCTION),
  },
  instructions: {
    names: NAMES,
    folders: NAMES,
    list: FUNCTION,
    importLines: optional(FUNCTION),
    isPersonal: optional(FUNCTION),
  },
  importSources: { sources: ["a list", Array.isArray], personal: NAMES },
} satisfies Partial<Record<keyof Agent, Record<string, Rule>>>;

const CONTRIBUTIONS: Record<keyof Contributions, Rule> = {
  storage: FUNCTION,
  compressors: ["an object with compress()", (value) => isObject(value) && isFunction(value.compress)],
  tokenizers: FUNCTION,
  indexes: FUNCTION,
  extractors: ["an object with extract()", (value) => isObject(value) && isFunction(value.extract)],
  agents: ["an object", isObject],
};

function demand(name: string, value: unknown, [expected, holds]: Rule): void {
  if (!holds(value)) throw new Error(`${name} must be ${expected}`);
}

export function checkMembers(name: string, value: unknown, rules: Record<string, Rule>): void {
  demand(name, value, ["an object", isObject]);
  for (const [key, rule] of Object.entries(rules))
    demand(`${name}.${key}`, (value as Record<string, unknown>)[key], rule);
}

export function checkAgent(agent: Agent, name: string): void {
  checkMembers(name, agent, AGENT);
  if (agent.hooks) checkMembers(`${name}.hooks`, agent.hooks, HOOKS);
}

function checkSchema(schema: DocumentSchema, name: string): void {
  checkMembers(name, schema, SCHEMA);
  if (schema.record && new SchemaRegistry([schema]).forPath(schema.record.path) !== schema) {
    throw new Error(`${name}.record.path must be one of its paths`);
  }
}

/** A module's default export as a plugin. Throws at the first thing that would fail later, far from its cause. */
export function checkPlugin(exported: unknown): Plugin {
  if (!isObject(exported) || !isText(exported.name)) {
    throw new Error("its default export is not the result of definePlugin()");
  }
  if (exported.apiVersion !== API_VERSION) {
    const version = JSON.stringify(exported.apiVersion);
    throw new Error(`it is written for plugin API version ${version}, and this cpr has version ${API_VERSION}`);
  }
  const plugin = exported as Plugin;
  demand("schemas", plugin.schemas, optional(["a list", Array.isArray]));
  for (const [index, schema] of (plugin.schemas ?? []).entries()) checkSchema(schema, `schemas[${index}]`);
  for (const [kind, rule] of Object.entries(CONTRIBUTIONS)) {
    demand(kind, exported[kind], optional(["an object of names", isObject]));
    for (const [name, value] of Object.entries(exported[kind] ?? {})) demand(`${kind}.${name}`, value, rule);
  }
  for (const [name, agent] of Object.entries(plugin.agents ?? {})) checkAgent(agent, `agents.${name}`);
  return plugin;
}
