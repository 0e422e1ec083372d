import { CprError, messageOf } from "../../base/errors.ts";
import { publicAddress } from "../../base/places/address.ts";
import type { DocumentSchema, Span } from "../../model/documents/schema.ts";
import type { Agent } from "../../ports/agent/agent.ts";
import type { Reading, SessionEvent } from "../../ports/agent/transcripts.ts";
import type { Plugin } from "../../ports/plugin.ts";
import type { StorageFactory } from "../../ports/storage/storage.ts";
import { AGENT_PARTS, checkMembers } from "./shape.ts";

type Blame = (error: unknown) => never;

function attempt<T>(work: () => T, blame: Blame): T {
  try {
    const result = work();
    return result instanceof Promise ? (result.catch(blame) as T) : result;
  } catch (error) {
    return blame(error);
  }
}

/** Spans that cross or leave the file would make an edit or a merge cut text in the wrong place. */
function checkSpans(spans: Span[], lines: number): Span[] {
  if (!Array.isArray(spans)) throw new Error("split() must return a list of spans");
  const open: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.from - b.from || b.to - a.to)) {
    const { kind, from, to } = span;
    while (open.length > 0 && (open.at(-1)?.to ?? 0) <= from) open.pop();
    const fits = Number.isInteger(from) && Number.isInteger(to) && from >= 0 && from < to;
    if (typeof kind !== "string" || !fits || to > (open.at(-1)?.to ?? lines)) {
      throw new Error(
        `split() returned ${JSON.stringify(span)}; a span has a kind, lies in the file and crosses no other`,
      );
    }
    open.push(span);
  }
  return spans;
}

function guardedSchema(schema: DocumentSchema, failed: string): DocumentSchema {
  const blame: Blame = (error) => {
    throw new CprError(`${failed} in its schema "${schema.name}": ${messageOf(error)}`, { cause: error });
  };
  const { brief, record } = schema;
  const split: DocumentSchema["split"] = (outline) =>
    attempt(() => checkSpans(schema.split(outline), outline.lines.length), blame);
  // The search index is rebuilt when this text changes.
  split.toString = () => String(schema.split);
  return {
    ...schema,
    split,
    lint: schema.lint && ((entry) => attempt(() => schema.lint?.(entry) ?? [], blame)),
    brief: brief?.live ? { ...brief, live: (entry) => attempt(() => Boolean(brief.live?.(entry)), blame) } : brief,
    record: record?.format
      ? { ...record, format: (title, fields) => attempt(() => record.format?.(title, fields) ?? title, blame) }
      : record,
  };
}

function guardedStorage(open: StorageFactory, failed: string): StorageFactory {
  return async (url, options) => {
    const blame: Blame = (error) => {
      const message = messageOf(error).replaceAll(url.href, publicAddress(url));
      const safe = url.password ? message.replaceAll(url.password, "***") : message;
      throw new CprError(`${failed} on remote ${publicAddress(url)}: ${safe}`, { cause: error });
    };
    const call = async <T>(work: () => T | Promise<T>): Promise<T> => attempt(work, blame);
    const storage = await call(() => open(url, options));
    return {
      get: (key) => call(() => storage.get(key)),
      put: (key, bytes) => call(() => storage.put(key, bytes)),
      delete: (key) => call(() => storage.delete(key)),
      close: () => call(() => storage.close()),
      warnings: () => call(() => storage.warnings?.() ?? []),
      erase: (prefix, isUnwanted) => call(() => storage.erase?.(prefix, isUnwanted)),
      locate: () => call(() => storage.locate?.()),
      isReadableBy: (who) => call(() => storage.isReadableBy?.(who) ?? false),
      async batch(work) {
        let running: ReturnType<typeof work> | undefined;
        const start: typeof work = () => {
          running = work();
          return running;
        };
        try {
          return await (storage.batch ? storage.batch(start) : start());
        } catch (error) {
          // What `work` throws is not the plugin's fault.
          await running;
          return blame(error);
        }
      },
      async *list(prefix) {
        try {
          yield* storage.list(prefix);
        } catch (error) {
          blame(error);
        }
      },
    };
  };
}

/** `object`, whose methods are guarded. `after` sees each result, with its method's name. */
function guardedCalls<T extends object>(
  object: T,
  blame: Blame,
  after: (result: unknown, method: string) => unknown = (result) => result,
): T {
  // Not a copy: the object may be of a class. Not its own proxy: it may be frozen.
  return new Proxy({} as T, {
    get(_, key) {
      const member = Reflect.get(object, key);
      if (typeof member !== "function") return member;
      return (...args: unknown[]) => attempt(() => after(member.apply(object, args), String(key)), blame);
    },
  });
}

function guardedReading(reading: Reading, blame: Blame): Reading {
  function* events(): Iterable<SessionEvent> {
    try {
      yield* reading.events;
    } catch (error) {
      blame(error);
    }
  }
  const { cursor, problems, unknown } = guardedCalls(reading, blame);
  return { resumed: reading.resumed, events: events(), cursor, problems, unknown };
}

function guardedAgent(agent: Agent, blame: Blame): Agent {
  const loaded = async (loading: unknown, part: keyof typeof AGENT_PARTS): Promise<object> => {
    const value = await loading;
    checkMembers(`${part}()`, value, AGENT_PARTS[part]);
    return guardedCalls(value as object, blame, (result, method) =>
      method === "read" ? guardedReading(result as Reading, blame) : result,
    );
  };
  const calls = guardedCalls(agent, blame, (result, method) =>
    method in AGENT_PARTS ? loaded(result, method as keyof typeof AGENT_PARTS) : result,
  );
  return Object.create(calls, { hooks: { value: agent.hooks && guardedCalls(agent.hooks, blame) } });
}

function mapped<T>(named: Record<string, T> = {}, change: (value: T, name: string) => T): Record<string, T> {
  return Object.fromEntries(Object.entries(named).map(([name, value]) => [name, change(value, name)]));
}

/** The same plugin, whose failures name it and are not taken for bugs in cpr. */
export function guarded(plugin: Plugin, specifier: string): Plugin {
  const failed = `Plugin "${specifier}" failed`;
  const blame =
    (what: string): Blame =>
    (error) => {
      throw new CprError(`${failed} in its ${what}: ${messageOf(error)}`, { cause: error });
    };
  return {
    ...plugin,
    schemas: plugin.schemas?.map((schema) => guardedSchema(schema, failed)),
    storage: mapped(plugin.storage, (open) => guardedStorage(open, failed)),
    compressors: mapped(plugin.compressors, (compressor, name) =>
      Object.assign(Object.create(compressor), {
        compress: (...args: Parameters<typeof compressor.compress>) =>
          attempt(() => compressor.compress(...args), blame(`compressor "${name}"`)),
      }),
    ),
    tokenizers: mapped(plugin.tokenizers, (create, name) => async () => {
      const onError = blame(`tokenizer "${name}"`);
      const tokenizer = await attempt(create, onError);
      return { name: tokenizer.name, count: (text) => attempt(() => tokenizer.count(text), onError) };
    }),
    extractors: mapped(plugin.extractors, (extractor, name) => ({
      extract: (message) => attempt(() => extractor.extract(message), blame(`extractor "${name}"`)),
    })),
    agents: mapped(plugin.agents, (agent, name) => guardedAgent(agent, blame(`agent "${name}"`))),
    indexes: mapped(plugin.indexes, (open, name) => (folder) => attempt(() => open(folder), blame(`index "${name}"`))),
  };
}
