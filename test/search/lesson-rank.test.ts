import { expect, test } from "vitest";
import { project } from "../support/setup.ts";
import { sessionId, Transcript } from "../support/transcript.ts";
import { results } from "./searching.ts";

const causeIn = (place) => `The root cause is that the ${place} times out, because its socket is never closed.`;

test("a lesson is found by its conversation's words too, and stays below an entry that says as much", async () => {
  const shop = project();
  const session = (number, place, aside) =>
    new Transcript({ sessionId: sessionId(number) }).prompt("It hangs").reply(aside).reply(causeIn(place)).save(shop);
  await shop.cpr(
    "capture",
    session(1, "exporter", "Reading the payroll job."),
    session(2, "crawler", "Reading the sitemap job."),
  );
  const lessonFor = async (query) => (await results(shop, query)).find(({ kind }) => kind === "lesson").snippet;
  expect(await lessonFor("payroll socket")).toBe(causeIn("exporter"));
  expect(await lessonFor("sitemap socket")).toBe(causeIn("crawler"));

  await shop.cpr("remember", "The exporter times out whenever a client of ours leaves its socket open for a minute");
  expect((await results(shop, "exporter socket"))[0].snippet).toContain("a client of ours");
});

test("an index from the first release, which knows no lessons, is rebuilt", async () => {
  const shop = project();
  await shop.cpr("capture", new Transcript().prompt("It hangs").reply(causeIn("exporter")).save(shop));
  await results(shop, "socket");
  const { default: Database } = await import("libsql");
  const index = new Database(shop.path(".cpr/.state/index/sqlite/search.db"));
  index.exec(`DELETE FROM units WHERE origin IS NOT NULL; ALTER TABLE units DROP COLUMN origin;
    DROP TABLE words; CREATE TABLE words (word TEXT PRIMARY KEY) WITHOUT ROWID; PRAGMA user_version = 1`);
  index.close();
  expect(await results(shop, "socket", "--kind", "lesson")).toMatchObject([{ snippet: causeIn("exporter") }]);
});
