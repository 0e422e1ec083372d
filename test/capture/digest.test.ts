import { describe, expect, test } from "vitest";
import { project } from "../support/setup.ts";
import { sessionId, Transcript } from "../support/transcript.ts";
import { digests, everything, rawText } from "./digests.ts";

async function captured(session: Transcript) {
  const shop = project();
  session.save(shop);
  await shop.cpr("capture");
  return { shop, log: digests(shop)[0] };
}

const asked = (log) => log.requests.map(({ text, mark }) => (mark ? `${mark}: ${text}` : text));

describe("a digest", () => {
  test("says what was asked, changed, committed, failed and left to do", async () => {
    const { shop } = await captured(
      new Transcript()
        .prompt("Fix the rounding of discounts. Never use floats.")
        .todos({ "Fix rounding": "completed", "Round tax too": "in_progress" })
        .fail("npm test", "not ok 1 - rounds to a cent\n# fail 1")
        .fail("grep -r floor src")
        .edit("src/cart.js")
        .bash("npm test", "# fail 0")
        .commit("de26899", "Round totals")
        .bash("npx tsc | tail -3", "src/tax.ts(3,1): error TS2304: Cannot find name 'rate'.")
        .compact("Rounding is fixed.")
        .reply("Tax is next."),
    );
    const [[path, text]] = Object.entries(shop.snapshot(".cpr/private/sessions"));
    expect(path).toMatch(/^2026-03-05-14_20-fix-rounding-discounts-\w{6}\.md$/);
    expect(text).toMatchInlineSnapshot(`
      "# Session Log: 2026-03-05 14:20 - Fix the rounding of discounts

      ## Quick Reference (for AI scanning)

      - **Outcome:** 1 changed file, 1 commit, 1 unresolved failure, 1 open task
      - **Session:** 00000001-0000-4000-8000-000000000000
      - **Agent:** claude-code
      - **Branch:** main
      - **Author:** ana
      - **Machine:** laptop
      - **Started:** 2026-03-05T14:20:01+00:00
      - **Last activity:** 2026-03-05T14:20:18+00:00
      - **Lessons found:** 1

      ## Lessons

      - (rule, user, 2026-03-05T14:20:01+00:00, worth 8) Never use floats.

      ## User Requests

      - Fix the rounding of discounts. Never use floats.

      ## Files Modified

      - \`src/cart.js\`

      ## Commits

      - \`de26899\` Round totals

      ## Failed Attempts

      - \`npm test\`
        - Error: \`not ok 1 - rounds to a cent\`
        - Edited: \`src/cart.js\`
        - Worked: \`npm test\`
      - \`npx tsc | tail -3\`
        - Error: \`src/tax.ts(3,1): error TS2304: Cannot find name 'rate'.\`
        - Still unresolved

      ## Last Runs

      - \`npm test\` passed at 2026-03-05T14:20:11Z
      - \`git commit -am\` passed at 2026-03-05T14:20:13Z
      - \`npx tsc\` failed at 2026-03-05T14:20:15Z

      ## Pending Tasks

      - [ ] Round tax too (in progress)

      ## Last Reply

      > Tax is next.

      ## Compaction Summary

      > Rounding is fixed.
      "
    `);
  });

  test("has prompts typed mid-turn, answers and reasons for refusing, but nothing that the client wrote", async () => {
    const refusal = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n";
    const { shop, log } = await captured(
      new Transcript()
        .user("<command-name>/clear</command-name>\n<command-args></command-args>")
        .prompt("<system-reminder>INJECTED</system-reminder>Add a cache.")
        .add("attachment", { attachment: { type: "hook_additional_context", content: ["INJECTED"] } })
        .user("INJECTED", { isMeta: true })
        .queued("Never touch billing.")
        .user("<task-notification>INJECTED</task-notification>")
        .tool("AskUserQuestion", {}, "", { details: { answers: { "Which store?": "Redis" } } })
        .tool("Bash", { command: "rm -r data" }, `${refusal}Keep the data.`, { error: true })
        .user("[Request interrupted by user for tool use]")
        .prompt("No, cache prices only.")
        .prompt(
          "<command-message>review</command-message><command-name>/review</command-name><command-args>src</command-args>",
        ),
    );
    expect(asked(log)).toEqual([
      "Add a cache.",
      "Never touch billing.",
      "answer: Which store? → Redis",
      "correction: Keep the data.",
      "correction: No, cache prices only.",
      "/review src",
    ]);
    expect(log).toMatchObject({ files: [], failures: [], exchanges: ["The user stopped `rm -r data`"] });
    expect(everything(shop)).not.toContain("INJECTED");
  });

  test("marks rewound turns as abandoned, even after they were captured", async () => {
    const session = new Transcript()
      .prompt("Hello.")
      .reply("Hi.")
      .prompt("Use Redis.")
      .create("redis.md")
      .reply("Done.");
    const { shop } = await captured(session);
    session.rewindTo("Use Redis.").prompt("Use a map.").save(shop);
    await shop.cpr("capture");
    const [log] = digests(shop);
    expect(asked(log)).toEqual(["Hello.", "abandoned: Use Redis.", "Use a map."]);
    expect(log.files).toEqual([{ path: "redis.md", note: "created in an abandoned turn" }]);
    expect(log.lastReply).toBeUndefined();
    expect(rawText(shop).match(/^## Turn .*abandoned.*/gm)).toEqual(["## Turn 2, 2026-03-05 14:20 +00:00 (abandoned)"]);
  });

  test("joins parallel calls to their results, and takes none for a rewind", async () => {
    const session = new Transcript().prompt("Check it.");
    const [lint, tests] = [session.call("Bash", { command: "make lint" }), session.call("Bash", { command: "pytest" })];
    session
      .result(tests, "Exit code 1\nFAILED test_a.py::test_one", { error: true })
      .result(lint, "ok")
      .prompt("Go on.");
    const { log } = await captured(session);
    expect(asked(log)).toEqual(["Check it.", "Go on."]);
    expect(log.failures).toEqual([{ command: "pytest", error: "FAILED test_a.py::test_one" }]);
  });

  test("has the files and commits of sub-agents, but not their prompts", async () => {
    const { shop, log } = await captured(
      new Transcript()
        .prompt("Split it.")
        .subagent((agent) => agent.edit("b.ts").commit("abc1234", "Split b"), "All split."),
    );
    expect(log).toMatchObject({
      requests: [{ text: "Split it." }],
      files: [{ path: "b.ts" }],
      commits: [{ hash: "abc1234" }],
    });
    expect(rawText(shop)).toContain("All split.");
  });

  test("reads older clients' sub-agents, beside the session or inside it", async () => {
    const shop = project();
    const side = new Transcript().edit("beside.ts").text();
    const session = new Transcript()
      .prompt("Go.")
      .user("A sub-agent's prompt", { isSidechain: true })
      .tool("Task", {}, "Done", { details: { agentId: "c8d9" } });
    const title = JSON.stringify({ type: "summary", summary: "Another session", leafUuid: "x" });
    shop.machine.write({ "old/agent-c8d9.jsonl": side, [`old/${sessionId(1)}.jsonl`]: `${title}\n${session.text()}` });
    await shop.cpr("capture", shop.machine.path("old/agent-c8d9.jsonl"));
    expect(digests(shop)).toMatchObject([{ topic: "Go", requests: [{ text: "Go." }], files: [{ path: "beside.ts" }] }]);
  });

  test.each([
    ["/home/bo/app", "/home/bo/app/src/a.ts"],
    ["C:\\Users\\bo\\app", "c:\\Users\\bo\\app\\src\\a.ts"],
  ])("shows paths from the project that was recorded in %s", async (cwd, path) => {
    const shop = project();
    await shop.cpr("capture", new Transcript({ cwd }).prompt("Go.").edit(path).saveAs(shop.machine.path("copy.jsonl")));
    expect(digests(shop)).toMatchObject([{ sessionId: sessionId(1), files: [{ path: "src/a.ts" }] }]);
  });

  test("holds no pasted key and no private text, nor does any other file (field report 10)", async () => {
    const key = `ghp_${"q7Rk2Vx9Lm4T".repeat(3)}`;
    const { shop, log } = await captured(
      new Transcript()
        .prompt(`${key} is the key. <private>my diagnosis</private>${"x ".repeat(480)}${key}${" y".repeat(900)}`)
        .fail(`deploy --with ${key}`, `<private>\nerror: my diagnosis\n</private>\nerror: ${key} was refused`)
        .commit("abc1234", `Use ${key}`)
        .todos({ [`Rotate ${key}`]: "pending" })
        .compact(`The key is ${key}`)
        .reply(`Saved ${key}`),
    );
    expect(log.failures[0].error).toBe("error: [REDACTED] was refused");
    expect(everything(shop)).not.toMatch(/q7Rk2|diagnosis/i);
  });

  test("stays readable whatever the messages hold", async () => {
    const text = "Look:\n## Commits\n```\n<!-- cpr:conflict -->\0\u001b[31m\ud800";
    const { shop, log } = await captured(new Transcript().prompt(text).reply(text).edit("a.ts"));
    expect(log).toMatchObject({ commits: [], other: [], files: [{ path: "a.ts" }] });
    expect(rawText(shop)).not.toMatch(/^## Commits|cpr:conflict/m);
  });

  test("of a very long session says what it left out, and the conversation is kept whole in parts", async () => {
    const session = new Transcript();
    for (let turn = 1; turn <= 150; turn++) session.prompt(`Request ${turn}.`).reply("Lorem ipsum. ".repeat(200));
    const { shop, log } = await captured(session);
    expect([log.requests[0].text, log.requests.at(-1).text]).toEqual(["Request 1.", "Request 150."]);
    expect(log.leftOut).toMatch(/^30 earlier requests.*\.cpr\/private\/raw\//);
    expect(Object.keys(shop.snapshot(".cpr/private/raw"))).toHaveLength(4);

    session.rewindTo("Request 40.").prompt("Start over.").save(shop);
    await shop.cpr("capture");
    expect(rawText(shop).match(/Request \d+/g)).toHaveLength(150);
    const abandoned = new Set(rawText(shop).match(/Turn \d+(?=,.*abandoned)/g));
    expect([abandoned.size, abandoned.has("Turn 40")]).toEqual([111, true]);
  });

  test("keeps what a person changed in it while the session goes on", async () => {
    const session = new Transcript().prompt("First.").prompt("Embarrassing.").edit("a.ts");
    const { shop } = await captured(session);
    const [[path, text]] = Object.entries(shop.snapshot(".cpr/private/sessions"));
    const edited = text.replace("- Embarrassing.\n", "").replace("`a.ts`", "`a.ts`: the cause");
    const added =
      "## decisions\r\n| What | Why |\r\n|--|--|\r\n| A map | Speed |\r\n\r\n## Custom Notes\r\nMine.\r\n## Links\r\n* one";
    shop.write({ [`.cpr/private/sessions/${path}`]: `\uFEFF${edited.replaceAll("\n", "\r\n")}${added}` });
    for (const prompt of ["Third.", "Fourth."]) {
      session.prompt(prompt).reply("Yes.").save(shop);
      await shop.cpr("capture");
    }
    const [log] = digests(shop);
    expect(asked(log)).toEqual(["First.", "Third.", "Fourth."]);
    const after = shop.read(`.cpr/private/sessions/${path}`);
    expect([after[0], /[^\r]\n/.test(after), log.lastReply]).toEqual(["\uFEFF", false, "Yes."]);
    // The reply is a new section, and takes its usual place among the person's.
    expect(after.replace("## Last Reply\r\n\r\n> Yes.\r\n\r\n", "").slice(-added.length)).toBe(added);
    expect(log).toMatchObject({
      files: [{ note: "the cause" }],
      notes: "Mine.",
      other: [{ heading: "Links", body: "* one" }],
    });
  });
});

test("the compaction log has the time, trigger, session and the user's last words", async () => {
  const { shop } = await captured(
    new Transcript().prompt("Keep the API.").compact("So far.", "manual").prompt("Later."),
  );
  expect(shop.read(".cpr/private/events/2026-03-05.md")).toContain(
    `2026-03-05T14:20:02+00:00 ana@laptop compaction: manual, session ${sessionId(1)}, after: Keep the API.`,
  );
});
