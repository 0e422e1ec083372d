import { appendFileSync, cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { open as openIn } from "../../packages/cli/src/built-in-plugins.ts";
import { capture } from "../../packages/core/src/features/capture/capture.ts";
import type { TestProject } from "../support/sandbox.ts";
import { project, sandbox } from "../support/setup.ts";
import { sessionId, Transcript } from "../support/transcript.ts";
import { digests, everything, rawText } from "./digests.ts";

const agent = "claude-code";
const open = (shop: TestProject) => openIn(shop.dir, shop.machine.env);
const work = (number = 1) =>
  new Transcript({ sessionId: sessionId(number) })
    .prompt(`Task ${number}.`)
    .edit("a.ts")
    .compact("So far.")
    .reply("Done.");
const loseState = (shop: TestProject) => {
  rmSync(shop.path(".cpr/.state"), { recursive: true });
  mkdirSync(shop.path(".cpr/.state"));
};

describe("capturing again", () => {
  test("ten rounds of resume and capture add no copy of anything (field report 9)", async () => {
    const shop = project();
    const session = work();
    session.save(shop);
    await shop.cpr("capture");
    const before = shop.snapshot(".cpr");
    const brief = await shop.cpr("resume");
    for (let round = 0; round < 10; round++) {
      session
        .add("attachment", { attachment: { type: "hook_success", content: brief } })
        .prompt("<command-message>cpr:resume</command-message>\n<command-name>/cpr:resume</command-name>")
        .user(brief, { isMeta: true })
        .bash("cpr resume", brief)
        .reply(brief)
        .save(shop);
      await (await open(shop)).get(capture).session({ agent, sessionId: session.sessionId });
    }
    expect(shop.snapshot(".cpr")).toEqual(before);
  });

  test.each([
    ["is deleted", loseState],
    ["is damaged", (shop: TestProject) => shop.write({ [`.cpr/.state/capture/${sessionId(1)}.json`]: "{tor" })],
  ])("changes nothing when the state %s", async (_, harm) => {
    const shop = project();
    work().save(shop);
    await shop.cpr("capture");
    const before = shop.snapshot(".cpr");
    harm(shop);
    expect(await shop.cpr("capture")).toBe("Nothing new to capture.\n");
    expect(shop.snapshot(".cpr")).toEqual(before);
  });

  test("after a run that was killed before it saved its place adds each thing once", async () => {
    const shop = project();
    const session = work();
    session.save(shop);
    await shop.cpr("capture");
    cpSync(shop.path(".cpr/.state"), shop.machine.path("state"), { recursive: true });
    session.prompt("Second.").compact("More.").save(shop);
    await shop.cpr("capture");
    cpSync(shop.machine.path("state"), shop.path(".cpr/.state"), { recursive: true });
    session.prompt("Third.").save(shop);
    await shop.cpr("capture");
    expect(rawText(shop).match(/Task 1|Second|Third/g)).toEqual(["Task 1", "Second", "Third"]);
    expect(digests(shop)[0].requests).toHaveLength(3);
    expect(shop.read(".cpr/private/events/2026-03-05.md").match(/compaction/g)).toHaveLength(2);
  });

  test("from several processes at once gives one copy", async () => {
    const shop = project();
    work().save(shop);
    await Promise.all([1, 2, 3, 4].map(() => shop.cpr("capture")));
    expect(rawText(shop).match(/Task 1/g)).toHaveLength(1);
  });

  test("from an older copy of the transcript loses nothing", async () => {
    const shop = project();
    const session = work();
    shop.machine.write({ "old.jsonl": session.text(shop.dir) });
    session.prompt("Later.").save(shop);
    await shop.cpr("capture");
    const before = shop.snapshot(".cpr");
    await shop.cpr("capture", shop.machine.path("old.jsonl"));
    expect(shop.snapshot(".cpr")).toEqual(before);
  });

  test("on a machine in another time zone gives the same logs", async () => {
    const box = sandbox();
    const path = work().saveAs(box.path("session.jsonl"));
    const logs = [];
    for (const TZ of ["Asia/Tokyo", "America/Lima"]) {
      const shop = box.machine("ana", TZ.slice(0, 4), { TZ, CPR_USER_MACHINE: "laptop" }).project();
      await shop.cpr("capture", path);
      logs.push({ ...shop.snapshot(".cpr/private/sessions"), ...shop.snapshot(".cpr/private/raw") });
    }
    expect(Object.keys(logs[0])).toHaveLength(2);
    expect(logs[0]).toEqual(logs[1]);
  });
});

describe.each([
  ["from the start", () => new Transcript().prompt("Parent's words.").edit("a.ts").reply("Parent's reply.")],
  ["from a compaction", () => work().prompt("Parent's words.")],
])("a fork %s", (_, start) => {
  test("holds only its own part, even if it is captured first or its parent is gone", async () => {
    const shop = project();
    const parent = start();
    const fork = parent.fork(sessionId(2)).prompt("Fork's words.");
    const parentPath = parent.prompt("Parent goes on.").save(shop);
    await shop.cpr("capture", fork.save(shop));
    await shop.cpr("capture");
    expect(digests(shop)[1]).toMatchObject({
      forkedFrom: sessionId(1),
      requests: [{ text: "Fork's words." }],
      files: [],
    });
    expect(rawText(shop).match(/Parent's words/g)).toHaveLength(1);

    const before = shop.snapshot(".cpr");
    rmSync(parentPath);
    loseState(shop);
    await shop.cpr("capture");
    expect(shop.snapshot(".cpr")).toEqual(before);
  });
});

describe("finding transcripts", () => {
  test("with an empty path, the session's id is enough (field report 7)", async () => {
    const shop = project();
    work().save(shop, "src/deep");
    const workspace = await open(shop);
    expect(await workspace.get(capture).session({ agent, sessionId: sessionId(1), transcript: "" })).toMatchObject({
      changed: true,
    });
    expect(await workspace.get(capture).session({ agent, sessionId: sessionId(2), transcript: "" })).toBeUndefined();
    expect(await workspace.get(capture).session({ agent, sessionId: "../../x" })).toBeUndefined();
  });

  test("a session that ended without a hook is pending until it is captured (field report 8)", async () => {
    const shop = project();
    const session = work();
    const transcript = session.save(shop);
    const workspace = await open(shop);
    for (const round of [1, 2]) {
      const pending = await workspace.get(capture).pending();
      expect(pending).toEqual([{ agent, sessionId: sessionId(1), transcript }]);
      await workspace.get(capture).session(pending[0]);
      expect(await workspace.get(capture).pending()).toEqual([]);
      session.prompt(`Killed ${round}.`).save(shop);
    }
    expect(rawText(shop)).toContain("Killed 1.");
  });

  test("subfolders and worktrees count, but not a neighbour or a repository inside", async () => {
    const shop = project({ "src/a.ts": "" });
    shop.git("commit", "--allow-empty", "-m", "Start");
    shop.git("worktree", "add", "../elsewhere");
    shop.machine.repository({}, "shop/vendor");
    for (const [index, folder] of [".", "src", "../elsewhere", "../shop-src", "../shop-old", "vendor"].entries()) {
      work(index).save(shop, folder);
    }
    await shop.cpr("capture");
    expect(digests(shop).map(({ topic, files }) => `${topic} ${files[0].path}`)).toEqual(
      [0, 1, 2].map((n) => `Task ${n} a.ts`),
    );
  });

  test("the reply that a hook reports stands in until the transcript has it", async () => {
    const shop = project();
    const session = work().prompt("And now?");
    session.save(shop);
    const announce = async (lastReply: string) =>
      (await open(shop)).get(capture).session({ agent, sessionId: sessionId(1), lastReply });
    await announce("All set.");
    expect(digests(shop)[0].lastReply).toBe("All set.");
    session.reply("All set.").prompt("More.").reply("Newer.").save(shop);
    await announce("All set.");
    expect(digests(shop)[0].lastReply).toBe("Newer.");
    expect(rawText(shop).match(/All set/g)).toHaveLength(1);
  });

  test("search finds a session after the client has deleted its transcript (field report 6)", async () => {
    const shop = project();
    const path = work().reply("The culprit was the flux capacitor.").prompt("Thanks.").reply("Bye.").save(shop);
    await shop.cpr("capture");
    rmSync(path);
    await shop.cpr("capture");
    expect((await shop.json("search", "capacitor")).results).toHaveLength(1);
  });
});

describe("bad input", () => {
  test("a torn record is reported and skipped, and a half-written last line waits (field report 18)", async () => {
    const shop = project();
    const [first, second, third] = new Transcript().prompt("One.").prompt("Two.").prompt("Three.").text().split("\n");
    const path = shop.machine.path("torn.jsonl");
    writeFileSync(path, `\uFEFF${first}\r\n{"parentUuid":"x","typ${second}\r\n${third.slice(0, 40)}`);
    const { code, stderr } = await shop.run(["capture", path]);
    expect([code, stderr]).toEqual([0, expect.stringContaining("torn.jsonl: skipped 1 damaged record")]);
    expect(digests(shop)[0].requests).toHaveLength(2);
    appendFileSync(path, third.slice(40));
    expect((await shop.run(["capture", path])).stderr).toBe("");
    expect(digests(shop)[0].requests).toHaveLength(3);
  });

  test("a file that is no transcript gets one message, and the others are captured", async () => {
    const shop = project({
      "photo.png": new Uint8Array([137, 80, 0, 10, 255]),
      "data.jsonl": '{"a":1}\n',
      "src/a": "",
    });
    const { code, stderr } = await shop.run(["capture", "photo.png", "data.jsonl", "src", "gone", work().save(shop)]);
    expect(code).toBe(1);
    expect(stderr.trim().split("\n")).toEqual(
      [
        "photo.png is not a transcript",
        "data.jsonl is not a transcript",
        "src is not a file",
        "gone: no such file",
      ].map((text) => expect.stringContaining(text)),
    );
    expect(digests(shop)).toHaveLength(1);
  });

  test("a session in which nothing happened gets no log", async () => {
    const shop = project();
    const path = new Transcript().user("<command-name>/exit</command-name>").save(shop);
    expect((await shop.json("capture", path)).sessions).toEqual([
      { sessionId: sessionId(1), transcript: path, path: null, changed: false },
    ]);
  });
});

test.each([[["Project Nightjar"]], [["--session", sessionId(1)]]])(
  "what was purged, %j, is not captured again",
  async (what) => {
    const shop = project();
    const session = new Transcript().prompt("Plan project nightjar.").reply("Project Nightjar is planned.");
    session.save(shop);
    work(2).save(shop);
    await shop.cpr("capture");
    await shop.cpr("purge", ...what, "--yes");
    expect(JSON.stringify(shop.snapshot(".cpr/.state/capture", null))).not.toMatch(/nightjar/i);

    loseState(shop);
    session.prompt("More on Project Nightjar.").save(shop);
    await shop.cpr("capture");
    expect(everything(shop) + JSON.stringify(shop.machine.home.snapshot("cpr"))).not.toMatch(/nightjar/i);
    expect(digests(shop)).toHaveLength(what.length === 1 ? 2 : 1);
  },
);
