// A session is `<id>.jsonl`. Its first line is `{ acme: <id>, cwd, at }`, and the others are `{ role, text, at }`.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";

/**
 * The whole lines. The client may be in the middle of writing the last.
 * @param {string} file
 */
const linesOf = (file) => readFileSync(file, "utf8").split("\n").slice(0, -1);

/** @param {string | undefined} line */
function recordOf(line) {
  try {
    return JSON.parse(line ?? "") ?? {};
  } catch {
    return {};
  }
}

/**
 * @param {string} file
 * @param {any} cursor
 * @returns {import("cpr-memory/plugin").Reading}
 */
function read(file, cursor) {
  const lines = linesOf(file);
  const resumed = cursor?.lines <= lines.length;
  let turn = resumed ? cursor.turn : 0;
  let skipped = 0;
  /** @type {import("cpr-memory/plugin").SessionEvent[]} */
  const events = [];
  for (const { acme, cwd, role, text, at: time = 0 } of lines.slice(resumed ? cursor.lines : 0).map(recordOf)) {
    if (acme) events.push({ type: "place", cwd, branch: undefined, time });
    else if (role === "user") events.push({ type: "prompt", turn: ++turn, text, time });
    else if (role === "agent") events.push({ type: "reply", text, time });
    else skipped++;
  }
  return {
    resumed,
    events,
    cursor: () => ({ lines: lines.length, turn }),
    problems: () => (skipped > 0 ? [`${file} has lines that were not understood: ${skipped}.`] : []),
  };
}

/**
 * @param {string} folder
 * @returns {import("cpr-memory/plugin").TranscriptSource}
 */
export function transcriptsIn(folder) {
  const list = () =>
    (existsSync(folder) ? readdirSync(folder) : [])
      .filter((name) => name.endsWith(".jsonl"))
      .map((name) => ({ sessionId: basename(name, ".jsonl"), transcript: join(folder, name) }));
  return {
    list,
    read,
    find: (id) => list().find(({ sessionId }) => sessionId === id)?.transcript,
    startedIn: (file) => recordOf(linesOf(file)[0]).cwd,
    identify(file) {
      const { acme } = recordOf(linesOf(file)[0]);
      return acme ? { sessionId: acme, transcript: file } : undefined;
    },
    stat(file) {
      const stats = statSync(file, { throwIfNoEntry: false });
      return stats && { signature: `${stats.size}:${stats.mtimeMs}`, modified: stats.mtimeMs };
    },
  };
}
