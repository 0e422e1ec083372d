import { appendFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Folder, type TestProject } from "../support/sandbox.ts";
import { sandbox } from "../support/setup.ts";
import { sessionId, Transcript } from "../support/transcript.ts";

function machines() {
  const box = sandbox();
  const env = { CPR_SYNC_AUTO: "true", CPR_SYNC_INTERVAL: "0", CPR_REMOTE: new Folder(box.path("remote")).dir };
  const [laptop, desk] = ["laptop", "desk"].map((name) => box.machine("ana", name, env));
  return { laptop: laptop.project({ ".cpr/MEMORY.md": "- Prices are in cents\n" }), desk: desk.project() };
}

let starts = 100;
async function start(shop: TestProject) {
  const { context } = await shop.hook("SessionStart", { session_id: sessionId(++starts), source: "startup" });
  await shop.idle();
  return context;
}

async function turn(shop: TestProject, number: number, prompt: string) {
  const session = new Transcript({ sessionId: sessionId(number) }).prompt(prompt).reply("Done.");
  await shop.hook("Stop", { session_id: session.sessionId, transcript_path: session.save(shop) });
  await shop.idle();
}

test("a start with nothing new is followed by no sync, and one after a hand edit sends it", async () => {
  const { laptop, desk } = machines();
  await turn(laptop, 1, "Fix the totals");
  await start(laptop);
  const lastSync = () => laptop.read(".cpr/.state/cache/synced.json");
  const before = lastSync();
  await start(laptop);
  expect(lastSync()).toBe(before);

  writeFileSync(laptop.path(".cpr/MEMORY.md"), "- Prices are in euros\n");
  await start(laptop);
  await desk.cpr("sync");
  expect(desk.read(".cpr/MEMORY.md")).toContain("euros");

  const [conversation] = Object.keys(laptop.snapshot(".cpr/private/raw"));
  appendFileSync(laptop.path(".cpr/private/raw", conversation), "\nThe okapi was here.\n");
  await start(laptop);
  await desk.cpr("sync");
  expect(desk.read(`.cpr/private/raw/${conversation}`)).toContain("okapi");
});

test("a pulled session is in the next brief, though the table of all sessions stays as it was", async () => {
  const { laptop, desk } = machines();
  await turn(laptop, 1, "Fix the totals");
  const table = () => laptop.read(".cpr/.state/cache/sessions-all.keyed");
  const before = table();
  await turn(desk, 2, "Never deploy on a Friday.");
  await laptop.cpr("sync");
  expect(await start(laptop)).toContain("Never deploy on a Friday");
  expect(table()).toBe(before);
});
