import { expect, test } from "vitest";
import { matchFile } from "../../src/model/lessons/look-up.ts";
import { matchPrompt } from "../../src/model/lessons/match.ts";
import { buildMatchTable } from "../../src/model/lessons/match-table.ts";

const items = [
  {
    id: "webhook",
    text: "Stripe webhooks arrive twice, so `src/pay/hooks.ts` must be idempotent.",
    about: ["duplicat"],
  },
  {
    id: "fonts",
    text: "The PDF renderer needs fonts installed in the Dockerfile, or index.ts throws (see README.md).",
  },
  { id: "cache", text: "购物车在迁移之前读取了缓存，导致价格过期。" },
  { id: "proto", text: "The `__proto__` key breaks the query parser." },
];
const table = await buildMatchTable(items.map(({ id, ...item }) => ({ ...item, value: { id } })));
const ids = (matches) => matches.map(({ id }) => id);

test.each([
  ["Add a handler for the Stripe refund webhook", "webhook"],
  ["why do we see duplicates from stripe?", "webhook"],
  ["Rendering a PDF gives boxes where the font should be", "fonts"],
  ["购物车的价格为什么不对", "cache"],
  ["Why does __proto__ break the parser?", "proto"],
])("“%s” brings its lesson", async (prompt, id) => expect(ids(await matchPrompt(table, prompt))).toEqual([id]));

test.each([
  "yes",
  "",
  "Fix the failing test and commit",
  "Make the header stripe blue",
  "constructor toString",
  "帮我修改登录页面",
])("“%s” brings nothing", async (prompt) => expect(await matchPrompt(table, prompt)).toEqual([]));

test("a file brings the lessons that name it, unless many files have that name", () => {
  expect(ids(matchFile(table, "src/pay/hooks.ts"))).toEqual(["webhook"]);
  expect(ids(matchFile(table, "docker/Dockerfile"))).toEqual(["fonts"]);
  expect(ids(matchFile(table, "src/mail/hooks.ts"))).toEqual([]);
  expect(ids(matchFile(table, "README.md"))).toEqual(["fonts"]);
  expect(ids(matchFile(table, "src/mail/README.md"))).toEqual([]);
  expect(ids(matchFile(table, "src/mail/index.ts"))).toEqual([]);
});
