import { expect, test } from "vitest";
import { contradicts, repeats } from "../../src/model/lessons/compare.ts";
import { rankLessons } from "../../src/model/lessons/rank.ts";

test.each([
  ["Use yarn.", "Use pnpm, never yarn."],
  ["Always use yarn for installs.", "From now on use pnpm instead of yarn."],
  ["Never commit to main.", "Commit to main directly."],
  ["The dev server listens on port 3000.", "The dev server listens on port 8080."],
  ["Use tabs for indentation.", "Use spaces for indentation."],
  ["The cache is thread safe.", "The cache is not thread safe."],
  ["以后一律用 yarn。", "以后用 pnpm，不要用 yarn。"],
  ["yarn を使ってください。", "yarn ではなく pnpm を使ってください。"],
  ["yarn을 사용하세요.", "yarn 대신 pnpm을 사용하세요."],
  ["Verwende immer yarn.", "Verwende pnpm statt yarn."],
  ["Usa siempre yarn.", "Usa pnpm, nunca yarn."],
  ["Utilise toujours yarn.", "Utilise pnpm au lieu de yarn."],
  ["Use sempre yarn.", "Use pnpm em vez de yarn."],
  ["Всегда используй yarn.", "Используй pnpm вместо yarn."],
])("“%s” and “%s” contradict", (a, b) => {
  expect([contradicts(a, b), contradicts(b, a), repeats(a, b)]).toEqual([true, true, false]);
});

test.each([
  ["Never commit to main.", "Don't commit to main!"],
  ["Use pnpm, never yarn.", "From now on use pnpm instead of yarn."],
  ["Never use yarn.", "Use pnpm, never yarn."],
  ["Always run the tests before pushing.", "Run tests before you push."],
])("“%s” and “%s” say the same", (a, b) => expect([repeats(a, b), contradicts(a, b)]).toEqual([true, false]));

test.each([
  ["Never commit secrets.", "Never commit binaries."],
  ["Never commit to main.", "Always run the tests before a commit."],
  ["Never commit to main.", "Always commit."],
  ["Use pnpm for installs.", "Use pnpm for scripts."],
  ["The queue is thread safe.", "The cache is not thread safe."],
  ["Never run migrations against prod.", "Run migrations against staging."],
  ["Never run database migrations against prod.", "Run database migrations against staging."],
  ["Never push without asking.", "Always ask before you push."],
  ["Never edit the generated billing client files by hand.", "Never edit the generated search client files by hand."],
])("“%s” and “%s” both hold", (a, b) => expect(contradicts(a, b)).toBe(false));

test("rules that differ in one word are two rules", () => {
  expect(repeats("Never commit secrets.", "Never commit binaries.")).toBe(false);
  expect(
    repeats(
      "Never run slow database migrations against prod on Fridays.",
      "Never run slow database migrations against staging on Fridays.",
    ),
  ).toBe(false);
});

const DAY = 86_400_000;
const now = 1000 * DAY;
const lesson = (kind, text, daysAgo, more = {}) => ({
  kind,
  text,
  worth: 6,
  by: kind === "rule" ? "user" : "agent",
  time: now - daysAgo * DAY,
  said: 1,
  files: [],
  session: `${text}${daysAgo}`,
  ...more,
});
const order = (lessons, more = {}) => rankLessons(lessons, { now, ...more }).map(({ lesson }) => lesson.text);

test("what was said in two sessions counts once and ranks higher", () => {
  const lessons = [
    lesson("rule", "Sign tags.", 1),
    lesson("rule", "Squash merges.", 9),
    lesson("rule", "Always squash merges.", 5),
  ];
  expect(order(lessons)).toEqual(["Always squash merges.", "Sign tags."]);
});

test("a later rule replaces an earlier one, and a curated entry both", () => {
  const lessons = [lesson("rule", "Use yarn.", 9), lesson("rule", "Use pnpm, never yarn.", 2)];
  expect(order(lessons)).toEqual(["Use pnpm, never yarn."]);
  expect(order(lessons, { curated: ["Use pnpm instead of yarn"] })).toEqual([]);
  expect(order(lessons, { curated: ["Use bun, never pnpm"] })).toEqual([]);
});

test("a forgotten rule stays away in other words too, and its opposite does not", () => {
  const forgotten = [{ text: "Never squash merges.", time: Number.MAX_SAFE_INTEGER }];
  expect(order([lesson("rule", "Don't squash merges!", 1)], { forgotten })).toEqual([]);
  expect(order([lesson("rule", "Always squash merges.", 1)], { forgotten })).toEqual(["Always squash merges."]);
});

test("the agent cannot overrule the user", () => {
  expect(order([lesson("rule", "Use yarn.", 9), lesson("decision", "Use pnpm instead of yarn.", 1)])[0]).toBe(
    "Use yarn.",
  );
});

test("rules fade slowly and open work fast", () => {
  const lessons = [
    lesson("open", "Refunds lack a retry.", 30),
    lesson("cause", "Carts read a stale cache.", 60),
    lesson("rule", "Sign tags.", 300),
  ];
  expect(order(lessons)).toEqual(["Sign tags.", "Carts read a stale cache.", "Refunds lack a retry."]);
});

test("this branch and folder come first", () => {
  const lessons = [
    lesson("cause", "Carts read a stale cache.", 1, { branch: "cart", folder: "shop" }),
    lesson("cause", "Invoices round twice.", 2, { branch: "tax", folder: "billing" }),
  ];
  expect(order(lessons)[0]).toMatch(/^Carts/);
  expect(order(lessons, { branch: "tax" })[0]).toMatch(/^Invoices/);
  expect(order(lessons, { folder: "billing" })[0]).toMatch(/^Invoices/);
});
