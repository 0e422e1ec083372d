import { readFileSync } from "node:fs";
import type { Environment } from "@cpr-memory/core";
import { type Fields, fields, ifPresent, text } from "@cpr-memory/core/kit";
import { settingsFiles } from "./paths.ts";
import { acknowledgesSummary, callsOf, isReply, reopens } from "./transcript/messages.ts";

const WINDOW = 1_048_576;
const GEMMA_WINDOW = 256_000;
/** The share of the window at which the client compacts, unless its settings say otherwise. */
const THRESHOLD = 0.5;

/** A start that the client has no usable event for. `occasion` is the same for every hook that finds it. */
export interface Start {
  source: "new" | "resumed" | "compacted";
  occasion?: string;
}

/** One reply of the model's, and what the client did between it and the next. */
interface Step {
  reply?: Fields;
  compacted?: string;
  reopened?: boolean;
  /** The message that held a brief and has left the context. */
  briefLostWith?: string;
}

/** The last three steps, latest first, from the transcript's records in that order. */
function latestSteps(records: Iterable<Fields>): Step[] {
  const steps: Step[] = [];
  const rewoundTo = new Set<string>();
  const removed = new Set<unknown>();
  let step: Step = {};
  const latest = step;
  for (const record of records) {
    if (steps.length === 0 && record.$rewindTo) rewoundTo.add(text(record.$rewindTo));
    // A resume removes a prompt that begins with a slash, as a path does.
    if (steps.length === 0) for (const id of [fields(record.$patch).removeIds ?? []].flat()) removed.add(id);
    const isGone = removed.delete(record.id) || rewoundTo.size > 0;
    if (isGone && record.type === "user" && JSON.stringify(record).includes("<hook_context>#")) {
      latest.briefLostWith ??= text(record.id);
    }
    rewoundTo.delete(text(record.id));
    if (reopens(record)) step.reopened = true;
    if (acknowledgesSummary(record)) step.compacted = text(record.id);
    if (latest.compacted) removed.clear();
    if (isReply(record) && !steps.some(({ reply }) => reply?.id === record.id)) {
      steps.push(Object.assign(step, { reply: record }));
      step = {};
    }
    // Two steps are enough unless a compaction lies between them.
    if (rewoundTo.size + removed.size === 0 && steps.length >= (steps[1]?.compacted ? 3 : 2)) break;
  }
  return steps.length > 0 ? steps : [latest];
}

/** Read with a pattern, since a parser for JSON with comments would slow every hook. */
export function compactionThreshold(folder: string, env: Environment): number {
  const texts = settingsFiles(folder, env).map((path) => ifPresent(() => readFileSync(path, "utf8")));
  const settings = texts.join("\n").replace(/^\s*\/\/.*/gm, "");
  return Number(/"compressionThreshold"\s*:\s*([\d.]+)/.exec(settings)?.[1]) || THRESHOLD;
}

/**
 * The brief that is due with the next request, judged by the end of the transcript. `tool` names the call that has
 * just ended, and is undefined at a prompt.
 *
 * No hook runs between a compaction and the request that follows it. So the brief is given when the last reply's
 * token count shows that one is about to happen: what a hook adds then is not compacted. One that was not foreseen
 * is made up for by the next hook.
 */
export function startDue(latestFirst: Iterable<Fields>, threshold: number, tool?: string): Start | undefined {
  const [last = {}, before = {}, earlier = {}] = latestSteps(latestFirst);
  const isFull = ({ reply = {} }: Step): boolean =>
    Number(fields(reply.tokens).input) >= threshold * (text(reply.model).startsWith("gemma") ? GEMMA_WINDOW : WINDOW);
  // A context that stays full through a turn could not be compacted, which is tried again with the next prompt.
  const endsTurn = ({ reply = {} }: Step): boolean => callsOf(reply).length === 0;
  const fills = (step: Step, previous: Step): boolean =>
    isFull(step) && (endsTurn(step) || !isFull(previous) || !!previous.compacted);

  // A sub-agent's calls carry the session's id, and are told apart only by their absence from its transcript.
  const called = callsOf(last.reply ?? {}).map(({ name }) => name);
  if (tool !== undefined && called.length > 0 && !called.includes(tool)) return undefined;
  if (last.briefLostWith) return { source: "new", occasion: last.briefLostWith };
  if (last.compacted) return { source: "compacted", occasion: last.compacted };
  if (!last.reply) return tool === undefined ? { source: "new", occasion: "start" } : undefined;
  if (fills(last, before) || (before.compacted && !fills(before, earlier))) {
    return { source: "compacted", occasion: text(last.reply.id) };
  }
  return last.reopened && tool === undefined ? { source: "resumed" } : undefined;
}
