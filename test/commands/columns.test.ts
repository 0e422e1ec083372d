import { expect, test } from "vitest";
import { columns } from "../../packages/cli/src/terminal/columns.ts";

test("columns line up after CJK text, emoji and combining accents", () => {
  const rows = [
    ["認証を直す", "a"],
    ["🚀 ship", "b"],
    ["cafe\u0301", "c"],
    ["plain", "d"],
  ];
  expect(columns(rows).split("\n")).toEqual(["認証を直す  a", "🚀 ship     b", "cafe\u0301        c", "plain       d"]);
});
