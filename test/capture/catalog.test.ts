import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { open } from "../../packages/cli/src/built-in-plugins.ts";
import { sessionLog } from "../../packages/core/src/model/session-log/log.ts";
import { formatSessionLog } from "../../packages/core/src/model/session-log/log-format.ts";
import { sessionCatalog } from "../../packages/core/src/workspace/memory/session-catalog.ts";
import { Random } from "../simulation/random.ts";
import { project } from "../support/setup.ts";
import { sessionId, Transcript } from "../support/transcript.ts";

const log = (id: string, minute: number, branch = "main") =>
  formatSessionLog(
    sessionLog({ sessionId: id, branch, lastActivity: new Date(Date.UTC(2026, 0, 1, 0, minute)).toISOString() }),
  );

async function catalogOf(files: Record<string, unknown>) {
  const shop = project(files);
  const catalog = (await open(shop.dir, shop.machine.env)).get(sessionCatalog);
  await catalog.warm();
  return { shop, catalog, names: (query = {}) => catalog.recent(query).map(({ file }) => file.path) };
}

test("sessions are listed by last activity, this branch first, with a curated log in place of its digest", async () => {
  const { catalog, names } = await catalogOf({
    ".cpr/private/sessions/a.md": log("a", 9),
    ".cpr/private/sessions/b.md": log("b", 5, "tax"),
    ".cpr/private/sessions/c.md": log("c", 7),
    ".cpr/vault/sessions/a-curated.md": log("a", 1),
    ".cpr/vault/sessions/05-03-2025-14_20-imported.md": "Just a note.\n",
    ".cpr/vault/sessions/INDEX.md": "# Sessions\n",
  });
  expect(names()).toEqual([
    "vault/sessions/a-curated.md",
    "sessions/c.md",
    "sessions/b.md",
    "vault/sessions/05-03-2025-14_20-imported.md",
  ]);
  expect(names({ branch: "tax", limit: 2 })).toEqual(["sessions/b.md", "vault/sessions/a-curated.md"]);
  expect(catalog.find("a")?.digest).toEqual({ space: "private", path: "sessions/a.md" });
});

test("logs that are added or removed are noticed, and an unreadable one is reported (field report 18)", async () => {
  const { shop, catalog, names } = await catalogOf({ ".cpr/private/sessions/a.md": log("a", 1) });
  shop.write({ ".cpr/private/sessions/b.md": log("b", 2), ".cpr/private/sessions/bad.md": new Uint8Array([0, 255]) });
  expect(names()).toEqual(["sessions/b.md", "sessions/a.md"]);
  expect(catalog.problems()).toEqual([expect.stringContaining("bad.md is not UTF-8")]);
  rmSync(shop.path(".cpr/private/sessions/b.md"));
  expect(names()).toEqual(["sessions/a.md"]);
});

test("among many sessions, old ones are still found, and the cache agrees with the files after a capture", async () => {
  const logs = Array.from({ length: 200 }, (_, n) => [`.cpr/private/sessions/${n}.md`, log(`s${n}`, n, `b${n % 70}`)]);
  const { shop, catalog, names } = await catalogOf(Object.fromEntries(logs));
  expect(names({ branch: "b60", limit: 3 })).toEqual(["sessions/130.md", "sessions/60.md", "sessions/199.md"]);
  expect(catalog.find("s0")?.file.path).toBe("sessions/0.md");

  new Transcript({ branch: "b60" }).prompt("New.").save(shop);
  await shop.cpr("capture");
  const ask = () => [catalog.count(), catalog.recent({ limit: 50 }), catalog.recent({ branch: "b60", limit: 5 })];
  const cached = ask();
  expect(catalog.recent({ limit: 1 })[0].sessionId).toBe(sessionId(1));
  rmSync(shop.path(".cpr/.state/cache"), { recursive: true });
  expect(ask()).toEqual(cached);
});

test("in a large store, what the catalog follows change by change is what a fresh look finds", async () => {
  const path = (n: number) => `sessions/${n}.md`;
  const logs = Array.from({ length: 2010 }, (_, n) => [`.cpr/private/${path(n)}`, log(`s${n}`, n, `b${n % 7}`)]);
  const { shop, catalog } = await catalogOf(Object.fromEntries(logs));
  const { epoch } = catalog.changes();
  const random = new Random(16);
  const ask = () => [
    catalog.count(),
    catalog.recent({ limit: 90 }),
    ...["b0", "b3", "new"].map((branch) => catalog.recent({ branch, limit: 15 })),
  ];
  for (let round = 0; round < 6; round++) {
    for (let change = 0; change < 10; change++) {
      // New and recent sessions, which move up or down and to other branches, with or without cpr's knowledge.
      const n = 1950 + random.below(90);
      const file = { space: random.below(4) ? "private" : "shared", path: path(n) } as const;
      const ref = file.space === "shared" ? { ...file, path: `vault/${file.path}` } : file;
      const text = log(`s${n}`, 1800 + random.below(400), random.below(9) ? `b${random.below(7)}` : "new");
      const write = () => shop.write({ [`.cpr/${ref.space === "private" ? "private/" : ""}${ref.path}`]: text });
      if (round % 2) catalog.writing([ref], write);
      else write();
    }
    if (round % 2 === 0) await catalog.verify();
    const all = catalog.recent();
    const on = (branch: string) => all.filter((session) => session.branch === branch);
    const first = (branch: string) => [...on(branch), ...all.filter((each) => each.branch !== branch)].slice(0, 15);
    expect(ask()).toEqual([all.length, all.slice(0, 90), ...["b0", "b3", "new"].map(first)]);
  }
  expect(catalog.changes().epoch).toBe(epoch);
  const followed = [ask(), catalog.recent()];
  rmSync(shop.path(".cpr/.state/cache"), { recursive: true });
  expect([ask(), catalog.recent()]).toEqual(followed);
});

test("a damaged table is built again", async () => {
  const { shop, catalog } = await catalogOf({ ".cpr/private/sessions/a.md": log("a", 1) });
  for (const damage of ["", "0000000001\n0000000033\n9999999999\n[[", "{}"]) {
    shop.write({ ".cpr/.state/cache/sessions-all.keyed": damage });
    expect(catalog.find("a")?.file.path).toBe("sessions/a.md");
  }
});
