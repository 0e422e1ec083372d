import { appendFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { open } from "../../packages/cli/src/built-in-plugins.ts";
import { capture } from "../../packages/core/src/features/capture/capture.ts";
import { sandbox } from "../support/setup.ts";
import { sessionId, Transcript } from "../support/transcript.ts";

const words = fc.oneof(
  fc.constantFrom(
    "Go on.",
    "No, the other one.",
    "## Files Modified\n- x",
    "```",
    "キャッシュ 🎉",
    "<private>x",
    "a\r\n\r\n\tb",
  ),
  fc.string({ unit: "binary", maxLength: 20 }),
);
const file = fc.constantFrom("a.ts", "src/b.ts", "we`ird name.md");
const command = fc.constantFrom("npm test", "npm test | tail", "make && ./run x", "grep x y", "rm a.ts", "echo '");
const step = fc.oneof(
  words.map((text) => (session: Transcript) => session.prompt(text)),
  words.map((text) => (session: Transcript) => session.queued(text)),
  words.map((text) => (session: Transcript) => session.reply(text)),
  words.map((text) => (session: Transcript) => session.compact(text)),
  words.map((text) => (session: Transcript) => session.commit("abc1234", text)),
  words.map((text) => (session: Transcript) => session.todos({ [text]: "pending", Other: "in_progress" })),
  words.map((text) => (session: Transcript) => session.rewindTo("Go on.").prompt(text)),
  file.map((path) => (session: Transcript) => session.edit(path)),
  fc.tuple(command, words).map(
    ([line, text]) =>
      (session: Transcript) =>
        session.fail(line, `error: ${text}`),
  ),
  fc.tuple(command, words).map(
    ([line, text]) =>
      (session: Transcript) =>
        session.bash(line, text),
  ),
);
const sessions = fc
  .array(step, { minLength: 3, maxLength: 25, size: "max" })
  .map((steps) => steps.reduce((session, add) => add(session), new Transcript()));

/** Captures the bytes in a new project, after each of the cuts and at the end. */
function capturer() {
  const machine = sandbox().machine("ana", "laptop", { CPR_USER_NAME: "ana" });
  let count = 0;
  return async (text: string, cuts: number[]) => {
    const shop = machine.project({}, {}, `shop${++count}`);
    const workspace = await open(shop.dir, machine.env);
    const bytes = Buffer.from(text);
    const transcript = shop.path("session.jsonl");
    let done = 0;
    for (const cut of [...cuts.map((each) => each % bytes.length).sort((a, b) => a - b), bytes.length]) {
      appendFileSync(transcript, bytes.subarray(done, cut));
      done = cut;
      await workspace.get(capture).session({ agent: "claude-code", sessionId: sessionId(1), transcript });
    }
    return shop.snapshot(".cpr/private");
  };
}

test("a transcript captured in pieces, cut at any byte, gives the same files as one captured whole", async () => {
  const capture = capturer();
  const property = fc.asyncProperty(
    sessions,
    fc.array(fc.nat(), { minLength: 2, maxLength: 8 }),
    async (session, cuts) => {
      expect(await capture(session.text(), cuts)).toEqual(await capture(session.text(), []));
    },
  );
  await fc.assert(property, { seed: 11, numRuns: 50 });
});

/** The value with one of the things inside it, at any depth, replaced. */
function damaged(value: unknown, [pick, ...rest]: number[], junk: unknown): unknown {
  if (pick === undefined || typeof value !== "object" || value === null) return junk;
  const keys = Object.keys(value);
  const key =
    ["message", "content", "attachment"].find((name) => pick % 3 > 0 && keys.includes(name)) ??
    keys[pick % keys.length];
  return Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: damaged(value[key], rest, junk) });
}

test("records of any shape never stop the rest from being captured", async () => {
  const capture = capturer();
  const harms = fc.array(fc.tuple(fc.nat(), fc.array(fc.nat(), { maxLength: 6 }), fc.jsonValue({ maxDepth: 2 })), {
    minLength: 10,
    maxLength: 30,
  });
  const property = fc.asyncProperty(sessions, harms, async (session, changes) => {
    const records = session
      .text()
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    for (const [at, path, junk] of changes)
      records[at % records.length] = damaged(records[at % records.length], path, junk);
    const last = new Transcript({ sessionId: sessionId(2), start: "2027-01-01T00:00:00Z" })
      .prompt("Still here.")
      .text();
    const files = await capture(`${records.map((record) => JSON.stringify(record)).join("\n")}\n${last}`, [
      changes[0][0],
    ]);
    expect(Object.values(files).filter((text) => text.includes("- Still here.\n"))).toHaveLength(1);
  });
  await fc.assert(property, { seed: 12, numRuns: 60 });
});
