import { expect, test } from "vitest";
import { parseDocument } from "../src/model/documents/document.ts";
import { parseRate, patternsSchema } from "../src/model/documents/schemas/knowledge.ts";
import { readKnowledge } from "../src/model/knowledge/entries.ts";
import { statsOf } from "../src/model/knowledge/stats.ts";
import { withTwinsJoined } from "../src/workspace/memory/knowledge-library.ts";

const read = (text) => withTwinsJoined(readKnowledge(parseDocument(patternsSchema, text)));
const uses = (marks) =>
  [...marks]
    .map((mark, index) => `- 2026-03-${10 + index}T10:00:00Z ${mark === "+" ? "success" : "failure"}\n`)
    .join("");

test.each([
  ["95%", { percent: 95 }],
  ["95", { percent: 95 }],
  ["0.5", { percent: 50 }],
  ["0%", { percent: 0 }],
  ["95% (19/20 attempts)", { percent: 95, attempts: 20 }],
  ["21/20", undefined],
  ["0/0", undefined],
  ["-5%", undefined],
  ["often", undefined],
])("the rate %s reads as %j", (written, rate) => {
  expect(parseRate(written)).toEqual(rate);
});

test.each([
  ["", "", { rate: null, trend: null, lastUsed: null }],
  ["", "++-", { rate: 67, trend: null }],
  ["", "--++", { rate: 50, trend: "rising" }],
  ["", "+++++++++-+-", { rate: 83, trend: "falling" }],
  ["**Success Rate**: 19/20", "+++++", { rate: 96, attempts: 25, trend: "steady", estimated: false }],
  ["**Success Rate**: 90%", "-", { rate: 82, attempts: 1, estimated: true }],
])("%j and the uses %j give %j", (field, marks, stats) => {
  expect(statsOf(read(`### P\n${field}\n\n${uses(marks)}`)[0])).toMatchObject(stats);
});

test("a pattern that two machines each started counts the uses of both", () => {
  const [pattern, ...others] = read(`### Paging\n\n${uses("+")}\n### paging\n\n${uses("-")}`);
  expect(others).toEqual([]);
  expect(statsOf(pattern)).toMatchObject({ rate: 50, attempts: 2 });
});
