import { expect, test } from "vitest";
import { wordsOf } from "../src/text/words.ts";

test("a line has the same words whether or not an unusual sign follows it", () => {
  const ranges = [
    [0xa0, 0x600],
    [0x2000, 0x2200],
    [0x3000, 0x3100],
    [0x4dfe, 0x4e02],
    [0xd7a0, 0xd7b2],
    [0xff00, 0xff22],
  ];
  for (const [from, to] of ranges) {
    const line = (code: number) => "a_b it's_ _1 _".replaceAll("_", String.fromCharCode(code));
    const lines = Array.from({ length: to - from }, (_, offset) => line(from + offset));
    expect(lines.map((each) => wordsOf(each))).toEqual(lines.map((each) => wordsOf(`${each} ☃`)));
  }
});
