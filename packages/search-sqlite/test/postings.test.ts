import type { Filters, Source, Unit } from "@cpr-memory/core/kit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { SqliteIndex } from "../src/sqlite-index.ts";

function source(name: string, text: string, more: Partial<Unit> = {}): Source {
  const zones = [{ line: 1, weight: 1 }];
  const unit = { group: name, kind: "session", level: "L3", title: name, context: "", line: 1, text, zones, files: [] };
  return { name, folder: "", version: "1", units: [{ ...unit, ...more } as Unit] };
}

async function indexOf(...batches: Source[][]) {
  const index = new SqliteIndex(undefined);
  await index.state();
  for (const put of batches) await index.apply({ put });
  return index;
}

const hits = (index: SqliteIndex, text: string, filters: Filters = {}, limit = 100) =>
  index.search({ text, limit, today: "2026-01-01", ...filters });
const names = async (...asked: Parameters<typeof hits>) => (await hits(...asked)).map(({ source }) => source);

const word = fc.constantFrom("red", "green", "blue", "gold", "部署");
const text = fc.array(word, { maxLength: 12 }).map((words) => words.join(" "));
const step = fc.record({
  name: fc.nat(11).map(String),
  text: fc.option(text, { nil: undefined }),
  compacts: fc.boolean(),
});

test("after any edits, removals and merges, an index answers as a new one does, and a phrase is where the text has it", () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(step, { maxLength: 40, size: "max" }),
      fc.array(word, { minLength: 1, maxLength: 3 }),
      async (steps, words) => {
        const [index, texts] = [await indexOf(), new Map<string, string>()];
        for (const { name, text, compacts } of steps) {
          await index.apply(text === undefined ? { remove: [name] } : { put: [source(name, text)] });
          if (text === undefined) texts.delete(name);
          else texts.set(name, text);
          if (compacts) await index.compact();
        }
        const fresh = await indexOf([...texts].map(([name, text]) => source(name, text)));
        const query = words.join(" ");
        expect(await hits(index, query)).toEqual(await hits(fresh, query));
        const having = [...texts].filter(([, text]) => ` ${text} `.includes(` ${query} `)).map(([name]) => name);
        expect((await names(index, `"${query}"`)).sort()).toEqual(having.sort());
      },
    ),
    { seed: 1, numRuns: 40 },
  ));

test("a phrase is found at the end of a line of 70,000 words, and so is the word that fills it", async () => {
  const index = await indexOf([source("long", `${"ha ".repeat(70_000)}red green`), source("other", "green red")]);
  expect(await names(index, '"red green"')).toEqual(["long"]);
  expect(await names(index, '"ha ha"')).toEqual(["long"]);
});

test("a file with more entries than a segment has slots is found whole", async () => {
  const units = Array.from({ length: 66_000 }, (_, n) => source(String(n), n % 65_999 ? "red" : "gold").units[0]);
  const index = await indexOf([{ ...source("events", ""), units }]);
  expect((await hits(index, "gold")).map(({ group }) => group).sort()).toEqual(["0", "65999"]);
});

test("among thousands that mention a word, the oldest is first if it is about it, and filters reach every one", async () => {
  const padding = " lorem ipsum".repeat(50);
  const passing = (batch: number) =>
    Array.from({ length: 500 }, (_, n) => source(`${batch}-${n}`, `webhook retry${padding}`, { day: "2025-06-01" }));
  const faint = (name: string, more: Partial<Unit>) =>
    source(name, `webhook${padding.repeat(9)}`, { day: "2025-06-01", ...more });
  const index = await indexOf(
    [
      source("about", `${"webhook retry ".repeat(8)}${padding}`, { day: "2019-01-01" }),
      source("entry", "A webhook is signed", { kind: "fact", level: "L1", zones: [{ line: 1, weight: 1.8 }] }),
      faint("theirs", { author: "Bo Lund, Zoë" }),
      faint("branch", { branch: "fix/100% sure" }),
      faint("file", { files: ["src/auth/token.ts", "docs/a b.md"] }),
      faint("later", { day: "2025-06-02" }),
    ],
    ...[1, 2, 3, 4, 5].map(passing),
  );
  await index.compact();
  expect(await names(index, "webhook retry", {}, 1)).toEqual(["about"]);
  expect((await names(index, "webhook", {}, 2)).sort()).toEqual(["about", "entry"]);
  const cases: [Filters, string[]][] = [
    [{ until: "2020-01-01" }, ["about"]],
    [{ since: "2025-06-02" }, ["later"]],
    [{ levels: ["L1", "L2"] }, ["entry"]],
    [{ kinds: ["fact"], since: "2000-01-01" }, []],
    [{ author: "ZOË" }, ["theirs"]],
    [{ author: "bo lund" }, ["theirs"]],
    [{ author: "bo" }, []],
    [{ branch: "fix/100% sure" }, ["branch"]],
    [{ file: "auth/token.ts" }, ["file"]],
    [{ file: "a b.md" }, ["file"]],
    [{ file: "token.ts/docs" }, []],
  ];
  for (const [filters, expected] of cases) {
    for (const query of ["webhook", ""])
      expect(await names(index, query, filters), JSON.stringify(filters)).toEqual(expected);
  }
});
