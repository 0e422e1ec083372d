import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { SchemaRegistry } from "../src/model/documents/registry.ts";
import { mergeFile } from "../src/model/merge/file.ts";

const registry = new SchemaRegistry();

const merge = (path, base, one, other) => mergeFile(registry.forPath(path), base, { text: one }, { text: other });

const TASK = "- [ ] Add refunds <!-- cpr:k3f9x2 ana -->\n  - **Status**: pending\n  - **Notes**: None yet\n";

test("edits to two fields of one task both hold", () => {
  const [started, noted] = [TASK.replace("pending", "in-progress"), TASK.replace("None yet", "Ask finance")];
  expect(merge("TODO.md", TASK, started, noted)).toBe(started.replace("None yet", "Ask finance"));
});

test("two edits of one field both stay, and an edit beats a deletion", () => {
  const [one, other] = ["Ask finance", "Ask legal"].map((note) => TASK.replace("None yet", note));
  expect(merge("TODO.md", TASK, one, other).match(/Ask \w+/g)).toEqual(["Ask finance", "Ask legal"]);
  expect(merge("TODO.md", TASK, "", one)).toContain("Ask finance");
});

describe.each(["MEMORY.md", "TODO.md", "DECISIONS.log", "NOTES.md", "topics/tax.md"])("on any %s", (path) => {
  const shape = fc.constantFrom(
    ...["- WORD", "- [ ] WORD", "- [x] WORD", "  - WORD", "  - **Notes**: WORD", "WORD", "## WORD", "### WORD", ""],
    ...["[2026-01-01 10:00] WORD", "Rationale: WORD", "## Session 2026-01-01", "**Blockers**:", "> WORD", "---"],
    ...["```\nWORD\n```", "| WORD | b |", "1. WORD", "- WORD <!-- cpr:WORD bo -->"],
  );
  const inserts = fc.array(fc.tuple(fc.nat(), shape), { minLength: 1, maxLength: 4 });
  const versions = fc.tuple(fc.array(shape, { maxLength: 10 }), inserts, inserts).map(([shapes, ...sides]) => {
    let count = 10;
    const filled = (line) => line.replaceAll("WORD", `word${count++}`);
    const base = shapes.map(filled);
    const edited = sides.map((side) =>
      side.reduce((lines, [at, line]) => lines.toSpliced(at % (lines.length + 1), 0, filled(line)), base),
    );
    return [base, ...edited].map((lines) => `${lines.join("\n")}\n`);
  });
  const check = (predicate) => fc.assert(fc.property(versions, predicate), { seed: 33, numRuns: 400 });

  test("the order of the sides makes no difference", () => {
    check(([base, one, other]) => merge(path, base, one, other) === merge(path, base, other, one));
  });

  test("what either side typed, anywhere, is in the result", () => {
    check(([base, one, other]) => {
      const merged = merge(path, base, one, other);
      for (const word of (one + other).match(/word\d+/g) ?? []) expect(merged).toContain(word);
    });
  });
});

test("a task that two machines added is one, even if its second copy is edited after they met", () => {
  const [kept, lost] = ["aaaaaa ana", "bbbbbb bo"].map((stamp) => `- [ ] Add refunds <!-- cpr:${stamp} -->\n`);
  expect(merge("TODO.md", "", lost, kept)).toBe(kept);
  expect(merge("TODO.md", "", "- [ ] Add refunds\n", lost)).toBe(lost);
  expect(merge("TODO.md", lost, kept, lost.replace("[ ]", "[x]"))).toMatch(
    /^- \[x\] Add refunds <!-- cpr:aaaaaa \w+ -->\n$/,
  );
});

test("a subtask that is ticked on one side and blocked on the other is a conflict", () => {
  const base = "- [ ] Ship\n  - [ ] Add refunds\n";
  const merged = merge("TODO.md", base, base.replace("[ ] Add", "[x] Add"), `${base}    - **Status**: blocked\n`);
  expect(merged.match(/cpr:conflict/g)).toHaveLength(2);
});

test.each(["topics/tax.md", "plain.md"])("edits to different lines of a paragraph in %s all hold, in order", (path) => {
  const owners = fc.array(fc.constantFrom("none", "none", "one", "other"), { minLength: 4, maxLength: 9 });
  const property = fc.property(owners, (lines) => {
    const by = (...sides) =>
      lines.map((owner, at) => `Line ${at} of the text is ${sides.includes(owner) ? owner : "old"}.\n`).join("");
    expect(merge(path, by(), by("one"), by("other"))).toBe(by("one", "other"));
  });
  fc.assert(property, { seed: 33, numRuns: 100 });
});
