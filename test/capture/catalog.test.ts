import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { open } from "../../packages/cli/src/built-in-plugins.ts";
import { sessionLog } from "../../packages/core/src/model/session-log/log.ts";
import { formatSessionLog } from "../../packages/core/src/model/session-log/log-format.ts";
import { sessionCatalog } from "../../packages/core/src/workspace/memory/session-catalog.ts";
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
