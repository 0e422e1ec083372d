import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fieldOf, parseDocument, sourceOf } from "../../src/model/documents/document.ts";
import { SchemaRegistry } from "../../src/model/documents/registry.ts";
import { decisionOf, supersededAmong } from "../../src/model/documents/schemas/decisions.ts";
import { liveNotes, noteText } from "../../src/model/documents/schemas/notes.ts";
import { taskStatus } from "../../src/model/documents/schemas/todo.ts";
import { addDecision } from "../../src/model/edits/decisions.ts";
import { addFact } from "../../src/model/edits/facts.ts";
import { addNote } from "../../src/model/edits/notes.ts";
import { addTask, changeTask } from "../../src/model/edits/tasks.ts";
import { reprint } from "./reprint.ts";

const registry = new SchemaRegistry();
const parse = (path, text) => parseDocument(registry.forPath(path), text);
const tasks = (text) => parse("TODO.md", text).entries.map((entry) => [entry.title, taskStatus(entry)]);

test.each([
  ["MEMORY.md", "L1"],
  ["PROFILE.md", "L1"],
  ["TODO.md", "L2"],
  ["topics/billing.md", "L2"],
  ["knowledge/failures/auth.md", "L2"],
  ["vault/sessions/a.md", "L3"],
  ["raw/a/1.md", "L3"],
  ["vault/research/report.md", "L3"],
])("%s is in %s", (path, tier) => {
  expect(registry.forPath(path).tier).toBe(tier);
});

describe("tasks are found as people write them", () => {
  test("with any bullet, a capital X, nesting, CRLF and a BOM", () => {
    expect(tasks("\uFEFF* [ ] a\r\n\t+ [X] b\r\n\r\n1. [ ] c\r\n2) [] d\r\n- plain\r\n  - [x] e")).toEqual([
      ["a", "pending"],
      ["b", "done"],
      ["c", "pending"],
      ["d", "pending"],
      ["e", "done"],
    ]);
  });

  test("with headings and fields in any letter case and style", () => {
    const text = "- [ ] a\n  - **STATUS:** In Progress\n- [ ] b\n  blocked by: legal\n\n## BLOCKED\n- [ ] c\n";
    expect(tasks(text)).toEqual([
      ["a", "in-progress"],
      ["b", "blocked"],
      ["c", "blocked"],
    ]);
  });

  test("but not in code or a comment, and a link is no box", () => {
    expect(
      tasks(
        "```\n- [ ] a\n```\n\n<!--\n- [ ] b\n-->\n\n- [x](http://example.com) c\n- real\n  ~~~\n  - [ ] d\n  ~~~\n",
      ),
    ).toEqual([
      ["[x](http://example.com) c", "pending"],
      ["real", "pending"],
    ]);
  });

  test("and a nested task's fields are not its parent's", () => {
    const [outer, inner] = parse("TODO.md", "- [ ] a\n  - [ ] b\n    - Status: blocked\n  - Notes: mine\n").entries;
    expect([taskStatus(outer), fieldOf(outer, "notes"), taskStatus(inner)]).toEqual(["pending", "mine", "blocked"]);
  });

  test("and a hand-typed task is the same task once ticked, dated and moved", () => {
    const [before] = parse("TODO.md", "- [ ] Ship  it").entries;
    const [after] = parse("TODO.md", "## Done\n* [X] ship it (Completed: 2026-01-02)").entries;
    expect(after.key).toBe(before.key);
  });
});

test("decisions are read from log records, even unspaced, and from headings", () => {
  const { entries } = parse(
    "DECISIONS.log",
    "[2026-01-01 09:00] A\nrationale: one\n[2026-01-02] B\nRationale: two\n  and more\nSupersedes: a\n---\n\n## Use C\n\n**Why**: three\n\n## About this file\n\nText.\n",
  );
  expect(entries.map(decisionOf).map(({ title, rationale }) => [title, rationale])).toEqual([
    ["A", "one"],
    ["B", "two\nand more"],
    ["Use C", "three"],
  ]);
  expect([...supersededAmong(entries)]).toEqual([entries[0]]);
});

test("a blocker holds until a later day says there is none", () => {
  const first = "## Session 2026-01-01\n**Context**: login\n**Discoveries**:\n- x\n**blockers:**\n- No database\n";
  const blockers = (text) => liveNotes(parse("NOTES.md", text), "blocker").map(noteText);
  expect(blockers(first)).toEqual(["No database"]);
  expect(blockers(`## Session 2026-01-02\nBlockers: No reviewer\n\n${first}`)).toEqual(["No reviewer", "No database"]);
  expect(blockers(`## Session 2026-01-02\n**Blockers**:\n- None - solved\n\n${first}`)).toEqual([]);
});

test("no-break spaces, as a web page gives them, hide no task, field or stamp", () => {
  const pasted = "## Tasks\n\n- [ ] Refunds <!-- cpr:abc123 bo -->\n  - Blocked by: finance\n".replaceAll(
    " ",
    "\u00a0",
  );
  const { entries } = parse("TODO.md", pasted);
  expect(entries).toMatchObject([{ title: "Refunds", id: "abc123", checked: false, section: ["Tasks"] }]);
  expect(fieldOf(entries[0], "blocked by")).toBe("finance");
});

describe("on any text", () => {
  const line = fc.constantFrom(
    ...["", "  ", "# Title", "## Pinned", "## Completed", "## Current Tasks", "### x", "---", "===", "text", "Lead:"],
    ...["- [ ] task", "  - [x] nested", "\t* Status: blocked", "1. one", "> - [ ] quoted", "```", "  ```", "    code"],
    ...["[2026-01-01 10:00] Title", "Rationale: r", "**Blockers**:", "## Session 2026-01-01", "| a | b |", "|---|---|"],
    ...[
      "<!-- note -->",
      "<details>",
      "[ref]: http://example.com",
      "- 日本語 <!-- cpr:abc123 bo -->",
      "\u00a0",
      "title: x",
    ],
  );
  const text = fc
    .tuple(
      fc.constantFrom("", "\uFEFF"),
      fc.array(line, { maxLength: 14 }),
      fc.constantFrom("\n", "\r\n"),
      fc.boolean(),
    )
    .map(([bom, lines, ending, ended]) => bom + lines.join(ending) + (ended ? ending : ""));
  const seeded = { seed: 20260305, numRuns: 600 };
  const stamp = { id: "new123", author: "ana" };
  const change = { status: "pending", today: "2026-01-01" };

  test("every schema's parts print back byte for byte", () => {
    fc.assert(
      fc.property(fc.oneof(text, fc.string({ unit: "binary" })), (source) => {
        for (const schema of registry.all) expect(reprint(parseDocument(schema, source))).toBe(source);
      }),
      seeded,
    );
  });

  test.each([
    ["MEMORY.md", (document) => addFact(document, "a\n\n# b", stamp, false)],
    ["MEMORY.md", (document) => addFact(document, "```js\ncode", stamp, true)],
    ["TODO.md", (document) => addTask(document, "a", change, stamp)],
    ["DECISIONS.log", (document) => addDecision(document, { title: "a", time: "2026-01-01", fields: {} }, [], stamp)],
    ["NOTES.md", (document) => addNote(document, "blocker", "a", "2026-01-01", stamp)],
  ])("an entry added to %s is found again, and only adds bytes", (path, add) => {
    fc.assert(
      fc.property(text, (source) => {
        const edited = add(parse(path, source));
        expect(edited.entries.filter(({ id }) => id === stamp.id)).toHaveLength(1);
        let same = 0;
        while (same < source.length && source[same] === edited.source[same]) same++;
        expect(edited.source.endsWith(source.slice(same))).toBe(true);
      }),
      seeded,
    );
  });

  test("finishing a task finishes that one and loses no other", () => {
    fc.assert(
      fc.property(text, fc.nat(), (source, pick) => {
        const document = parse("TODO.md", source);
        const task = document.entries[pick % document.entries.length];
        fc.pre(task !== undefined && !task.checked);
        const edited = changeTask(document, task, { ...change, status: "done", outcome: "shipped" });
        expect(edited.entries).toHaveLength(document.entries.length);
        const done = edited.entries.filter((entry) => fieldOf(entry, "outcome")?.startsWith("shipped"));
        expect(done.map((entry) => [entry.key, entry.checked])).toEqual([[task.key, true]]);
        expect(sourceOf(edited, done[0])).toContain(task.title);
      }),
      { ...seeded, numRuns: 300 },
    );
  });
});
