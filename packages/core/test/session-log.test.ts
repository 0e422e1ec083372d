import { expect, test } from "vitest";
import { sessionLog } from "../src/model/session-log/log.ts";
import { formatSessionLog } from "../src/model/session-log/log-format.ts";
import { parseSessionLog } from "../src/model/session-log/log-parse.ts";

test("every part of a log reads back as it was written", () => {
  const awkward = "First line\n\n## Commits\n```\n- not an item";
  const log = sessionLog({
    topic: "Tax - and rounding",
    sessionId: "abc",
    agent: "claude-code",
    branch: "feature/tax",
    author: "ana",
    machine: "laptop",
    started: "2026-03-05T14:20:00+01:00",
    lastActivity: "2026-03-05T15:00:00+01:00",
    forkedFrom: "def",
    leftOut: "3 commits",
    keywords: ["tax", "rounding"],
    projects: ["shop"],
    outcome: "Done: mostly",
    requests: [{ text: awkward }, { text: "No.", mark: "correction" }],
    work: ["Rounded"],
    decisions: ["Cents"],
    learnings: ["Floats drift"],
    solutions: ["Round once"],
    files: [{ path: "a `b`.ts", note: "created" }, { path: "c: d.ts" }],
    commits: [{ hash: "abc1234", subject: "Round" }, { subject: "Merge tax" }],
    failures: [
      { command: "npm test", error: "`x` is not defined", times: 2, edited: ["a, b.ts", "c.ts"], worked: "npm test" },
      { command: "make", error: "no rule" },
      { text: "Tried `Math.ceil`: it overcharges" },
    ],
    setup: ["Node 20"],
    tasks: [
      { text: "Tax", done: false },
      { text: "Cart", done: true },
    ],
    errors: ["Flaky clock"],
    exchanges: ["Agreed on cents"],
    notes: awkward,
    lastReply: awkward,
    compactionSummary: "> quoted",
    resumeContext: "Tax is next.",
    raw: "**User:** hi\n\n## Decisions Made\n\n- only talk",
    other: [
      { heading: "", body: "A preface." },
      { heading: "Links", body: "```\n## not a heading\n```" },
    ],
  });
  const text = formatSessionLog(log);
  expect(parseSessionLog(text)).toEqual(log);
  expect(parseSessionLog(`\uFEFF${text.replaceAll("\n", "\r\n").trimEnd()}`)).toEqual(log);
});

test("a log from the earlier slash commands is read, with its table and day-first date", () => {
  const log = parseSessionLog(
    [
      "# Session Log: 07-02-2026 09:05 - price-cache",
      "## Quick Reference (for AI scanning)",
      "**Confidence keywords:** cache, prices",
      "**Outcome**: Prices are cached",
      "## DECISIONS MADE",
      "| Decision | Rationale |\n|---|---|\n| A map | One process |",
      "## Solutions and Fixes\n1. Cleared on write",
      "## Files Modified\n* `src/cache.ts`: new",
      "## Pending Tasks\n- [X] Measure\n- [ ] Expire\n---",
      "## Quick Resume Context\nExpiry is next.\n\n---",
    ].join("\n"),
  );
  expect(log).toEqual(
    sessionLog({
      topic: "price-cache",
      started: "2026-02-07T09:05",
      keywords: ["cache", "prices"],
      outcome: "Prices are cached",
      decisions: ["A map: One process"],
      solutions: ["Cleared on write"],
      files: [{ path: "src/cache.ts", note: "new" }],
      tasks: [
        { text: "Measure", done: true },
        { text: "Expire", done: false },
      ],
      resumeContext: "Expiry is next.",
    }),
  );
});

test("the five sections of the session-log skill are known", () => {
  const headings = [
    "What I did",
    "What I discovered (non-obvious)",
    "Failed attempts (don't repeat)",
    "Next up",
    "Files changed",
  ];
  expect(parseSessionLog(headings.map((heading, index) => `## ${heading}\n- item${index}\n`).join(""))).toMatchObject({
    work: ["item0"],
    learnings: ["item1"],
    failures: [{ text: "item2" }],
    tasks: [{ text: "item3" }],
    files: [{ path: "item4" }],
  });
});
