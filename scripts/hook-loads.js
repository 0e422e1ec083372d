// Hooks run on every turn and load whole files, so one careless import can double their time. The build refuses it.

import { loadsOnFirstUse } from "./first-use.js";

/** Each is the target of an `import()`, by its path from `packages/`. */
const EVERY_HOOK = ["cli/src/main.ts", "cli/src/hooks/run.ts", "agent-claude-code/src/index.ts"];

const START = [
  "core/src/app/hooks/session-start.ts",
  "core/src/app/hooks/teller.ts",
  "agent-claude-code/src/transcript/source.ts",
  "compress-ccl/src/index.ts",
];

/**
 * What each hook loads on a usual run besides, and the most that all of it may weigh once minified: a twentieth more
 * than it does. With `unchanged`, what scripts/first-use.js puts off is never used.
 */
export const HOOKS = {
  "a hook that only hands over": { late: [], kilobytes: 92 },
  "the hook at the end of a turn": { late: ["core/src/model/secrets/redact.ts"], kilobytes: 116 },
  "a reminder for a prompt": {
    late: ["core/src/features/recall/recall.ts", "core/src/model/lessons/match.ts"],
    kilobytes: 105,
  },
  "a reminder for an action": {
    late: ["core/src/features/recall/recall.ts", "core/src/features/recall/match.ts"],
    kilobytes: 117,
  },
  "a sub-agent's start": { late: ["core/src/features/brief/subagent.ts"], kilobytes: 95 },
  "a session's start, with no file changed": { late: START, unchanged: true, kilobytes: 429 },
  "a session's start": {
    late: START,
    kilobytes: 557,
  },
};

const HEAVY = /node_modules\/(zod|js-tiktoken|@aws-sdk|@smithy|ioredis|@modelcontextprotocol)\/|^(libsql)$/;

/** The chunks that these files are in, with all that those import statically and is not `putOff`. */
function chunksOf(outputs, files, putOff) {
  const chunks = new Set(
    files.map((file) => {
      const chunk = Object.keys(outputs).find((name) => outputs[name].entryPoint?.endsWith(`packages/${file}`));
      if (!chunk) throw new Error(`scripts/hook-loads.js names ${file}, which nothing loads with import().`);
      return chunk;
    }),
  );
  for (const chunk of chunks) {
    for (const { path, kind } of outputs[chunk]?.imports ?? [])
      if (kind !== "dynamic-import" && !putOff(path)) chunks.add(path);
  }
  return [...chunks];
}

/** `outputs` is from esbuild's metafile, and `sizes` has each chunk's bytes as it is shipped. */
export function hookLoads(outputs, sizes, hooks = HOOKS, shared = EVERY_HOOK) {
  return Object.entries(hooks).map(([hook, { late, unchanged, kilobytes }]) => {
    const chunks = chunksOf(outputs, [...shared, ...late], (path) => unchanged && loadsOnFirstUse(outputs, path));
    const loaded = Math.ceil(chunks.reduce((sum, chunk) => sum + (sizes[chunk] ?? 0), 0) / 1000);
    const modules = chunks.flatMap((chunk) => (outputs[chunk] ? Object.keys(outputs[chunk].inputs) : chunk));
    const heavy = new Set(modules.flatMap((module) => module.match(HEAVY)?.slice(1).find(Boolean) ?? []));
    const faults = [
      ...(loaded > kilobytes ? [`loads ${loaded} KB, and may load ${kilobytes}`] : []),
      ...[...heavy].map((name) => `reaches ${name}`),
    ];
    return { hook, loaded, faults };
  });
}

export function checkHookLoads(outputs, sizes) {
  const loads = hookLoads(outputs, sizes);
  if (process.argv.includes("--hooks")) for (const { hook, loaded } of loads) console.log(`${loaded} KB\t${hook}`);
  const faults = loads.flatMap(({ hook, faults }) => faults.map((fault) => `  ${hook} ${fault}`));
  if (faults.length > 0)
    throw new Error(`Hooks must stay light. Use import() for what is rarely needed.\n${faults.join("\n")}`);
}
