import tiktoken from "@cpr-memory/core/tiktoken";
import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { compress, explain } from "../src/compress.ts";
import { findLosses } from "../src/verify/losses.ts";

const tokenizer = await tiktoken.tokenizers.o200k_base();
const RUNS = { seed: Number(process.env.SEED ?? 4), numRuns: Number(process.env.RUNS ?? 300) };
const tiers = fc.constantFrom("T1", "T2", "T3");

const PROSE = [
  "the",
  "The",
  "a",
  "an",
  "is",
  "are",
  "it is",
  "build",
  "server",
  "is stored in",
  "Implemented",
  "in order to",
  "Please",
  "make sure that the",
  "tests,",
  "and",
  "or",
  "but",
  "done.",
  "Why:",
  "-",
  "—",
  "e.g.,",
  "with",
  "  ",
];
const KEPT = [
  "`npm  run the **build**`",
  "``a ` the b``",
  "`src/my_file.ts`",
  "`@docs/a.md`",
  "`test/**/*.ts`",
  "test/**/*.ts",
  "src/**",
  "*.log",
  "__init__.py",
  "docs/the/a.md",
  "https://example.com/a_b/*c*?the=1",
  "@docs/rules.md",
  "42",
  "3.14",
  "2*3*4",
  '"keep  the **words** in order to quote"',
  "“the  curly one”",
  "'the single one'",
  "not",
  "never",
  "don't",
  "must",
  "should",
  "may",
  "unless",
  "only",
  "if",
  "[the guide](docs/guide.md)",
];
const MARKED = [
  "**the bold part**",
  "*slanted*",
  "**Label:**",
  "`src/main.ts`",
  "(`src/`)",
  "**`lib/a.js`**",
  "<!-- a remark -->",
  "[site](https://example.com/x)",
];

const word = fc.oneof(
  { arbitrary: fc.constantFrom(...PROSE), weight: 5 },
  { arbitrary: fc.constantFrom(...KEPT), weight: 2 },
  fc.constantFrom(...MARKED),
);
const sentence = fc
  .tuple(fc.constantFrom("Run", "The job", "**Note**", "`a.md`", "A cache"), fc.array(word, { maxLength: 12 }))
  .map(([first, rest]) => [first, ...rest].join(" "));
const lines = (line, maxLength = 4) => fc.array(line, { minLength: 1, maxLength }).map((all) => all.join("\n"));
const prefixed = (...prefixes) => fc.tuple(fc.constantFrom(...prefixes), sentence).map((parts) => parts.join(""));

const CODE = ["```sh\nthe  **a**   # in order to  \n\n\n- x\n---\n```", "~~~\n| a   | the |\n<!-- note -->\n~~~"];
const SECTION = "## Fixed (PROTECTED)\n\n\n- **The**  rule\n- in order to\n\n---\n### Inner\nThe   end\n\n## Next";
const FRONT = "---\npaths:\n  - the  **a**\n  - b\n---\n";
const block = fc.oneof(
  lines(sentence),
  lines(prefixed("- ")),
  lines(prefixed("- ", "- ", "* ", "  - ", "    - ", "- [ ] ", "- [x] ", "  - [x] ", "1. ", "7. ", "   - ", "  "), 6),
  prefixed("# ", "## ", "### ", "### ", "#### ", "> "),
  lines(fc.tuple(sentence, sentence).map(([a, b]) => `| ${a}   | ${b} |`)).map(
    (rows) => `| Name | Use |\n|:---|---:|\n${rows}`,
  ),
  fc.constantFrom(
    ...CODE,
    SECTION,
    "---",
    "***",
    "<!-- a remark -->",
    "    the  indented code",
    "```\napp/\n├── src/   # the 2 parts\n│   └── a.ts\n└── b.md\n```",
  ),
);
const documents = (gap) =>
  fc
    .tuple(fc.constantFrom("", FRONT), fc.array(fc.tuple(block, gap), { maxLength: 7 }))
    .map(([front, blocks]) => `${front}Intro.\n\n${blocks.flat().join("")}`);
const spaced = documents(fc.constantFrom("\n\n", "\n\n\n\n"));
const markdown = documents(fc.constantFrom("\n", "\n\n", "\n\n\n\n"));
const noise = fc
  .array(
    fc.constantFrom(
      ..."*_`\"'|-#>[]()<\\ \t\n\n\r¤¦é中1.:@",
      "the ",
      "a ",
      "- ",
      "**",
      "```",
      "---",
      "<!--",
      "-->",
      "\uFEFF",
    ),
    { maxLength: 60 },
  )
  .map((parts) => parts.join(""));
const anything = fc.oneof(markdown, noise, fc.string({ unit: "binary" }));

const holds = (texts, check) =>
  fc.assert(
    fc.property(texts, tiers, (text, tier) => void check(text, compress(text, tier, tokenizer), tier)),
    RUNS,
  );

test("T0 is verbatim", () => {
  holds(anything, (text) => expect(compress(text, "T0", tokenizer)).toBe(text));
});

test("output never has more tokens than input", () => {
  holds(anything, (text, short) => expect(tokenizer.count(short)).toBeLessThanOrEqual(tokenizer.count(text)));
});

test("the text is kept when a tokenizer finds the shorthand dearer", () => {
  const contrary = { name: "contrary", count: (text) => 1000 - text.length };
  expect(compress("Run **the** tests.", "T3", contrary)).toBe("Run **the** tests.");
  expect(explain("Run **the** tests.", "T3", contrary).filter(({ saved }) => saved !== 0)).toEqual([]);
});

test("a second pass changes nothing", () => {
  holds(anything, (_, short, tier) => expect(compress(short, tier, tokenizer)).toBe(short));
});

test("the verifier finds no protected item lost", () => {
  holds(markdown, (text, short) => expect(findLosses(text, short)).toEqual([]));
});

test("code, paths, URLs, imports, numbers, quotations, negations, modals and conditions keep every byte", () => {
  holds(markdown, (text, short) => {
    for (const kept of KEPT) expect(short.split(kept).length, kept).toBeGreaterThanOrEqual(text.split(kept).length);
  });
});

test("fences, front matter and protected sections keep every byte", () => {
  holds(spaced, (text, short) => {
    for (const kept of [...CODE, SECTION, FRONT]) expect(short.split(kept).length, kept).toBe(text.split(kept).length);
  });
});

test("a parser sees the same tasks, numbered items and nested items, in the same order", () => {
  const parser = new MarkdownIt({ html: true });
  const structure = (text) => {
    const tokens = parser.parse(text, {});
    return tokens.flatMap((token, index) => {
      const task = /^\[.\]/.exec(tokens[index + 2]?.content ?? "")?.[0] ?? "";
      return token.type === "list_item_open" && (token.level > 1 || token.info || task)
        ? `${token.level} ${token.info} ${task}`
        : [];
    });
  };
  holds(markdown, (text, short) => expect(structure(short)).toEqual(structure(text)));
});

test("T1 changes no word", () => {
  const words = (text) => text.replaceAll("<!-- a remark -->", "").match(/[\p{L}\d]+/gu);
  holds(markdown, (text) => expect(words(compress(text, "T1", tokenizer))).toEqual(words(text)));
});

test("a file with CRLF and a byte order mark gives the same shorthand, and keeps both", () => {
  const windows = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  const length = { name: "length", count: (text) => text.replace(/\s/g, "").length };
  holds(markdown, (text, _, tier) =>
    expect(compress(windows(text), tier, length)).toBe(windows(compress(text, tier, length))),
  );
});

test("the savings of the rules add up to the whole", () => {
  const check = (text) => {
    const sum = explain(text, "T3", tokenizer).reduce((total, { saved }) => total + saved, 0);
    expect(sum).toBe(tokenizer.count(text) - tokenizer.count(compress(text, "T3", tokenizer)));
  };
  fc.assert(fc.property(markdown, check), { ...RUNS, numRuns: 30 });
});
