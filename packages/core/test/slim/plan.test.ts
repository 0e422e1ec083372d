import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { planSlim } from "../../src/features/slim/plan.ts";
import { estimator } from "../../src/model/tokens/estimate.ts";

const FILLER = "The gateway hands each order to a queue, and a worker prices it and writes it to the ledger. "
  .repeat(6)
  .trim();

const plan = (text: string, more = {}) =>
  planSlim({
    path: "CLAUDE.md",
    text,
    dir: "docs/agent",
    taken: [],
    tokenizer: estimator,
    importLines: () => [],
    ...more,
  });
const inArchitecture = (body: string, more = {}) => plan(`# Shop\n\n## Architecture\n\n${FILLER}\n\n${body}\n`, more);
const moves = (heading: string) => !plan(`# Shop\n\n## ${heading}\n\n${FILLER}\n`).text.includes(FILLER);

describe("sections", () => {
  test.each([
    "Rules",
    "⚠️ IMPORTANT",
    "Common commands",
    "Build & Test",
    "Code style",
    "Coding conventions",
    "Start here",
    "General guidance",
    "Notes for AI assistants",
    "Ledger (Protected)",
    "常用命令",
    "Wichtige Regeln",
  ])("%s stays", (heading) => expect(moves(heading)).toBe(false));

  test.each([
    "Architecture",
    "API endpoints",
    "Release process",
    "Go standards",
    "Overruled proposals",
    "Important files",
    "Adding a new command",
    "架构概览",
  ])("%s moves", (heading) => expect(moves(heading)).toBe(true));

  test("a title that says rules does not hold the whole file", () => {
    expect(plan(`# Rules for agents\n\nHello.\n\n## Architecture\n\n${FILLER}\n`).text).toBe(
      "# Rules for agents\n\nHello.\n\n## Read when needed\n\n- Before exploring the code: read `docs/agent/architecture.md`\n",
    );
  });

  test("all that lies under a protected heading stays, even when asked to move", () => {
    const text = `# Shop\n\n## Ledger (PROTECTED)\n\n### Architecture\n\n${FILLER}\n`;
    expect(plan(text).text).toBe(text);
    expect(() => plan(text, { move: ["Architecture"] })).toThrow("cannot move");
  });

  test("rules inside a reference section stay under its heading", () => {
    expect(inArchitecture("### Rules\n\n- Price in cents.").text).toContain(
      "## Architecture\n\n### Rules\n\n- Price in cents.\n",
    );
  });

  test.each([
    ["Rules", "Testing", FILLER, false],
    ["Conventions", "Imports", FILLER, false],
    ["Conventions", "Testing", FILLER, true],
    ["Commands", "Testing", `\`\`\`\n${FILLER}\n\`\`\``, false],
    ["Commands", "Testing", FILLER, true],
  ])("under %s, a subsection on %s moves only if it is an occasional read (%#)", (parent, heading, body, moved) => {
    expect(plan(`# Shop\n\n## ${parent}\n\n### ${heading}\n\n${body}\n`).topics.length > 0).toBe(moved);
  });

  test("a comment in a code block is not a heading", () => {
    const { text, topics } = inArchitecture("```sh\n# Rules\nmake rules\n```");
    expect(text).not.toContain("make rules");
    expect(topics[0].text).toContain("```sh\n# Rules\nmake rules\n```");
  });

  test("a section that is smaller than its pointer stays", () => {
    expect(plan("# Shop\n\n## Architecture\n\nOne process.\n").topics).toEqual([]);
  });

  test("a pointer with no task to name lists every heading behind it", () => {
    const { topics } = plan(`# Shop\n\n## Ledger\n\n${FILLER}\n\n## 📦 **Queues**\n\n${FILLER}\n`);
    expect(topics.map(({ pointer }) => pointer)).toEqual(["- For Ledger, Queues: read `docs/agent/reference.md`"]);
  });

  test("a second run adds to the same list of pointers", () => {
    const { text } = plan(`${inArchitecture("").text}\n## Testing\n\n${FILLER}\n`);
    expect(text).toMatch(/^# Shop\n\n## Read when needed\n\n- .*architecture.md`\n- .*testing.md`\n+$/);
  });
});

describe("a must/never line stays with what it needs", () => {
  test.each([
    ["the rest of its paragraph", "Workers share a lock and\nmust release it\nbefore they exit.", ""],
    ["the list that it announces", "You must bump:\n\n- package.json\n- jsr.json", ""],
    ["the code that it announces", "Never skip this:\n\n```sh\nmake check\n```", ""],
    ["the line that introduces its list", "When migrating:\n\n- never drop a column\n- take a coffee", ""],
    ["the lists around it", "- In production\n  - never seed\n  - logs go to disk\n- In staging", ""],
    ["its own nested items", "- Never log:\n  - tokens\n  - addresses", "\n\nLogs rotate daily."],
    ["a sentence that announces its list with no colon", "Three things matter.\n\n- speed\n- never guess\n- size", ""],
    [
      "the steps on both sides of a code block",
      "1. Build\n\n```\nmake\n```\n\n2. Never skip the tag",
      "\n\nTags are signed.",
    ],
    [
      "every row of a table that is announced",
      "Two files:\n\n| File | Note |\n| - | - |\n| a | never edit |\n| b | by hand |",
      "",
    ],
    ["its table's header", "| File | Note |\n| --- | --- |\n| a.ts | never edit |", "\n| b.ts | by hand |"],
    ["the paragraph that it refers to", "The ledger has a lock.\n\nIt must be held briefly.", ""],
    ["the whole of its code block", "```sh\nmake deploy # never on Fridays\nmake smoke\n```", ""],
    ["nothing else, when it says do not", "- Do not edit dist/", "\n\ndist/ is built."],
    ["nothing else, in Chinese", "- 禁止提交密钥", "\n\n日志每天轮换"],
  ])("%s", (_, needed, unneeded) => {
    const { text, topics } = inArchitecture(needed + unneeded);
    expect(text.slice(text.indexOf("## Architecture"))).toBe(`## Architecture\n\n${needed}\n`);
    expect(topics[0].text).toContain(needed + unneeded);
  });

  test("another tool's markers stay", () => {
    const { text } = inArchitecture("<!-- routes:start -->\n\nGET /\n\n<!-- routes:end -->");
    expect(text).toContain("<!-- routes:start -->\n\n<!-- routes:end -->");
  });
});

describe("links lead where they did", () => {
  test.each([
    ["[a](src/a.ts)", "[a](../../src/a.ts)"],
    ['![a](./img/a.png "A")', '![a](../../img/a.png "A")'],
    ["[a](docs/api.md#orders)", "[a](../../docs/api.md#orders)"],
    ["[a](<my notes.md>)", "[a](<../../my notes.md>)"],
    ["[a](app/(shop)/page.tsx)", "[a](../../app/(shop)/page.tsx)"],
    ["[`a`](../up/)", "[`a`](../../../up/)"],
    ['<img src="a.png">', '<img src="../../a.png">'],
    ["[a]: src/a.ts", "[a]: ../../src/a.ts"],
    ["[a](#shop)", "[a](../../CLAUDE.md#shop)"],
    ["[a](CLAUDE.md#architecture)", "[a](#architecture)"],
  ])("%s becomes %s", (before, after) => expect(inArchitecture(before).topics[0].text).toContain(`\n${after}\n`));

  test.each([
    "[a](https://example.com/a)",
    "[a](/a.md)",
    "[a](mailto:a@example.com)",
    "`[a](b)`",
    "```\nx[a](b)\n```",
    "[note]: these are plain words",
  ])("%s is left alone", (text) => expect(inArchitecture(text).topics[0].text).toContain(`\n${text}\n`));

  test("a link to a moved heading follows it, though its number changes", () => {
    const text = `# Shop\n\nSee [b](#notes-1), [c](#übersicht).\n\n## Rules\n\n### Notes\n\n## Übersicht\n\n### Notes\n\n${FILLER}\n`;
    expect(plan(text).text).toContain(
      "[b](docs/agent/architecture.md#notes), [c](docs/agent/architecture.md#übersicht)",
    );
  });

  test("a link definition is copied to each file that uses it", () => {
    const { text, topics } = plan(
      `# Shop\n\nSee [api].\n\n[db]: db.md\n\n## Architecture\n\n${FILLER} [Tables][DB]\n\n[api]: api.md\n`,
    );
    expect(text).toContain("\n[api]: api.md\n");
    expect(topics[0].text).toContain("\n[db]: ../../db.md\n");
  });

  test("from a file in a subfolder", () => {
    expect(inArchitecture("[a](a.ts)", { path: "web/CLAUDE.md" }).topics[0].text).toContain("[a](../../web/a.ts)");
  });
});

test("whatever the file, no line is lost, must/never lines stay, and CRLF changes nothing else", () => {
  const heading = fc
    .tuple(fc.constantFrom("#", "##", "###"), fc.constantFrom("Rules", "Commands", "Architecture", "Testing", "Ledger"))
    .map((parts) => parts.join(" "));
  const block = fc.constantFrom(
    FILLER,
    "Never do N.",
    "Steps for N:",
    "- item N",
    "  - must N",
    "1. step N",
    "```\n# code N\n```",
    "```",
    "> quote N",
    "| a | b |\n|-|-|\n| N | never |",
    "<!-- N -->",
    "---",
    "Setext N\n===",
  );
  const file = fc.array(fc.tuple(fc.oneof(heading, block, block), fc.constantFrom("\n", "\n\n")), {
    maxLength: 40,
    size: "max",
  });
  let slimmed = 0;
  fc.assert(
    fc.property(file, (parts) => {
      const original = parts.map(([text, gap], index) => text.replace(/\bN\b/, `n${index}`) + gap).join("");
      const { text, topics, tokens } = plan(original);
      const everywhere = new Set([text, ...topics.map((topic) => topic.text)].flatMap((each) => each.split("\n")));
      const lines = original.split("\n").filter(Boolean);
      expect(lines.filter((line) => !everywhere.has(line))).toEqual([]);
      expect(lines.filter((line) => /must|never/i.test(line) && !text.split("\n").includes(line))).toEqual([]);
      expect(tokens.after).toBeLessThanOrEqual(tokens.before);
      for (const { path } of topics) expect(text).toContain(path);
      if (topics.length > 0) slimmed++;
      const tokenizer = { name: "LF", count: (each) => estimator.count(each.replaceAll("\r", "")) };
      expect(plan(original.replaceAll("\n", "\r\n"), { tokenizer }).text).toBe(text.replaceAll("\n", "\r\n"));
    }),
    { seed: 4, numRuns: 500 },
  );
  expect(slimmed).toBeGreaterThan(50);
});
