import { expect, test } from "vitest";
import { parseKey } from "../src/model/commits/key.ts";
import { completionRecord, replacementRecord, standingOf, winnerOver } from "../src/model/commits/succession.ts";

const [old, low, high, last] = ["0", "1", "2", "3"]
  .map((digit) => parseKey(`cprkey1_${digit.repeat(64)}`, "The key"))
  .sort((a, b) => (a.id < b.id ? -1 : 1));
const begun = (from, to) => replacementRecord(from.id, to.id, from);
const finished = (from, to) => [begun(from, to), completionRecord(to)];

test("only a key's own holder can replace it", () => {
  const forged = [...finished(old, low), replacementRecord(low.id, high.id, old)];
  expect(standingOf(old, forged).isReplaced).toBe(true);
  expect(standingOf(low, forged)).toMatchObject({ isReplaced: false, isSuccessor: true });
});

test("of two unfinished rotations exactly one gives way, and a finished one never does", () => {
  const both = [begun(old, low), begun(old, high)];
  expect([winnerOver(old, low, both), winnerOver(old, high, both)]).toEqual([undefined, low.id]);
  const done = [...both, completionRecord(high)];
  expect([winnerOver(old, low, done), winnerOver(old, high, done)]).toEqual([high.id, undefined]);
});

test("a rival is reported and stops nobody, and shutting it out leaves its holders warned", () => {
  const both = [...finished(old, low), ...finished(old, high)];
  expect(standingOf(high, both)).toMatchObject({ isReplaced: false, rivals: [low.id] });
  const shutOut = [...both, ...finished(high, last), replacementRecord(low.id, last.id, last)];
  expect(standingOf(last, shutOut).rivals).toEqual([]);
  expect(standingOf(low, shutOut)).toMatchObject({ isReplaced: false, rivals: [last.id] });
});
