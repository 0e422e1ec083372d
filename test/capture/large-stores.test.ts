import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { sessionLog } from "../../packages/core/src/model/session-log/log.ts";
import { formatSessionLog } from "../../packages/core/src/model/session-log/log-format.ts";
import { AGENTS, markCaptured, storeSessions } from "../support/captured.ts";
import type { TestProject } from "../support/sandbox.ts";
import { project } from "../support/setup.ts";
import { sessionId, Transcript } from "../support/transcript.ts";
import { digests } from "./digests.ts";

const hour = (n: number) => new Date(Date.UTC(2026, 0, 1, n));
const old = (count: number) =>
  Array.from({ length: count }, (_, n) => ({ number: n + 10, time: hour(n), prompt: "Go" }));
const topics = (shop: TestProject) => digests(shop).map(({ topic }) => topic);

/** One of Claude Code's `old` sessions, to go on with. Its file stays the same one. */
function resumed(shop: TestProject, number: number) {
  const session = new Transcript({ sessionId: sessionId(number), start: hour(number - 10).toISOString() });
  writeFileSync(session.save(shop), "");
  return session.prompt("Go").reply("Done.");
}

let starts = 0;
async function start(shop: TestProject) {
  const { context } = await shop.hook("SessionStart", { session_id: `start-${++starts}`, source: "startup" });
  await shop.idle();
  return context;
}

/** One round of the worker. */
async function round(shop: TestProject) {
  await shop.hook("SessionEnd", { session_id: "none" });
  await shop.idle();
}

describe("among many captured transcripts", () => {
  test("the next start finds each agent's killed session, new or grown", async () => {
    const shop = project();
    for (const [index, agent] of AGENTS.entries())
      storeSessions[agent](
        shop,
        old(600).filter((_, n) => n % 4 === index),
      );
    await markCaptured(shop);
    // Longer ago than a look reaches back.
    await sleep(2600);
    await start(shop);
    expect(topics(shop)).toEqual([]);

    for (const [index, agent] of AGENTS.entries())
      storeSessions[agent](shop, [{ number: 1000 + index, time: new Date(), prompt: `Killed in ${agent}` }]);
    resumed(shop, 606).prompt("Grown").save(shop);
    await start(shop);
    expect(topics(shop)).toHaveLength(5);
    for (const agent of AGENTS) expect(topics(shop)).toContain(`Killed in ${agent}`);
  });

  test("an old one that grew is found by the worker's thorough look, once that is due", async () => {
    const shop = project();
    storeSessions["claude-code"](shop, old(150));
    await markCaptured(shop);
    await start(shop);
    resumed(shop, 10).prompt("Resumed").save(shop);
    await round(shop);
    expect(topics(shop)).toEqual([]);

    const ledger = JSON.parse(shop.read(".cpr/.state/cache/transcripts.json"));
    ledger.looks.thoroughAt -= 150_000;
    shop.write({ ".cpr/.state/cache/transcripts.json": ledger });
    await round(shop);
    expect(topics(shop)).toHaveLength(1);
  });

  test("an old one that was resumed is watched from its first turn on", async () => {
    const shop = project();
    storeSessions["claude-code"](shop, old(150));
    await markCaptured(shop);
    await start(shop);
    const session = resumed(shop, 10).prompt("Resumed");
    await shop.hook("Stop", { session_id: session.sessionId, transcript_path: session.save(shop) });
    await shop.idle();
    session.prompt("Then killed").save(shop);
    expect(await start(shop)).toContain("Then killed");
  });
});

describe("among many digests", () => {
  const FOLDER = ".cpr/private/sessions";
  const digest = (n: number, more = {}) =>
    formatSessionLog(
      sessionLog({ sessionId: sessionId(n), topic: `Work ${n}`, lastActivity: hour(n).toISOString(), ...more }),
    );
  const store = () => project(Object.fromEntries(old(350).map(({ number: n }) => [`${FOLDER}/${n}.md`, digest(n)])));
  const learnt = {
    lessons: [{ kind: "rule", text: "Never deploy on a Friday.", by: "user", worth: 8, said: 1, files: [] }],
    failures: [{ command: "make", error: "okapi manifest is corrupt", edited: ["okapi.toml"], worked: "make" }],
  };
  const fix = async (shop: TestProject) => {
    const failure = { tool_name: "Bash", tool_input: { command: "make" }, error: "okapi manifest is corrupt" };
    return (await shop.hook("PostToolUseFailure", { session_id: `fails-${++starts}`, ...failure })).context;
  };

  test("an old one that is edited in place is noticed within the stated rounds, and text that left it at once", async () => {
    const shop = store();
    await round(shop);
    writeFileSync(shop.path(FOLDER, "12.md"), digest(12, learnt));
    for (let rounds = 0; rounds < 2; rounds++) await round(shop);
    expect(await fix(shop)).toContain("okapi.toml");
    expect(await start(shop)).toContain("Friday");

    writeFileSync(shop.path(FOLDER, "12.md"), digest(12));
    expect(await fix(shop)).toBe("");
    expect(await start(shop)).not.toContain("Friday");
  });

  test("one that is added or deleted by hand shows in the next round, and leaves no text in a cache", async () => {
    const shop = store();
    await round(shop);
    shop.write({ [`${FOLDER}/3.md`]: digest(3, learnt) });
    await round(shop);
    expect(await fix(shop)).toContain("okapi.toml");
    expect(await start(shop)).toContain("Friday");

    rmSync(shop.path(FOLDER, "3.md"));
    await round(shop);
    const cache = ".cpr/.state/cache";
    const files = readdirSync(shop.path(cache), { withFileTypes: true }).filter((each) => each.isFile());
    expect(files.filter(({ name }) => /okapi|Friday/.test(shop.read(`${cache}/${name}`)))).toEqual([]);
  });

  test("a new turn rewrites none of the tables of all sessions", async () => {
    const shop = store();
    await round(shop);
    const tables = () =>
      ["sessions-all.keyed", "lessons-all.json", "warnings-past.keyed"].map((name) =>
        shop.read(`.cpr/.state/cache/${name}`),
      );
    const before = tables();
    const session = new Transcript({ start: hour(400).toISOString() }).prompt("Never commit to main.").reply("Noted.");
    await shop.hook("Stop", { session_id: session.sessionId, transcript_path: session.save(shop) });
    await shop.idle();
    expect(await start(shop)).toContain("Never commit to main");
    expect(tables()).toEqual(before);
  });
});
