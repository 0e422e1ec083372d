import { renameSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { Folder } from "../support/sandbox.ts";
import { project, sandbox } from "../support/setup.ts";
import { holding, syncInTurn, teammate } from "./machines.ts";

const everything = (shop) => JSON.stringify(shop.snapshot(".cpr"));

function edit(shop, path, from, to = "") {
  shop.write({ [path]: shop.read(path).replace(from, to) });
}

async function teammateOf(box, ana) {
  const ben = box.machine("ben", "desk").project({}, JSON.parse(ana.read(".cprrc")));
  await ben.cpr("sync");
  return ben;
}

test("no kind of entry reaches a new team once it is deleted, reworded or its file removed", async () => {
  const box = sandbox();
  const ana = box.machine().project();
  await Promise.all([
    ana.cpr("remember", "Deploys need the VPN"),
    ana.cpr("remember", "Zebra is leaving\nin March"),
    ana.cpr("remember", "The port is 5432 says zebra"),
    ana.cpr("remember", "Layoffs", "--topic", "zebra"),
    ana.cpr("todo", "add", "Replace zebra"),
    ana.cpr("todo", "add", "Ship refunds"),
    ana.cpr("decide", "Drop zebra"),
    ana.cpr("note", "Zebra was late"),
    ana.cpr("knowledge", "failure", "Asking zebra", "--problem", "No answer"),
    ana.run(["compress", "--topic", "zebra-talk"], { input: "## Decisions\n- Wait\n" }),
  ]);
  await ana.cpr("recap");
  await ana.cpr("todo", "start", "Ship");
  await ana.cpr("recap");
  const log = Object.keys(ana.snapshot(".cpr/vault/sessions")).find((name) => name.includes("zebra"));
  await ana.cpr("rm", "topics/zebra.md", `vault/sessions/${log}`);
  edit(ana, ".cpr/MEMORY.md", /- Zebra is.*\n.*March\n/);
  edit(ana, ".cpr/MEMORY.md", " says zebra");
  edit(ana, ".cpr/TODO.md", /.*zebra.*\n/);
  edit(ana, ".cpr/DECISIONS.log", /.*zebra.*\n/);
  edit(ana, ".cpr/NOTES.md", /- Zebra was.*\n/);
  edit(ana, ".cpr/knowledge/failures/general.md", /[^\n]*Asking.*/s);

  const brief = await ana.cpr("resume", "--full");
  expect(brief).not.toMatch(/zebra/i);
  expect(await ana.cpr("search", "leaving")).toContain("(deleted or changed)");
  expect(await ana.cpr("export", "--shared")).not.toMatch(/zebra|Layoffs/i);

  await ana.cpr("sync");
  await ana.cpr("remote", "set", box.path("team"), "--team", "--yes");
  const ben = await teammateOf(box, ana);
  expect(everything(ben)).not.toMatch(/zebra|Layoffs/i);
  expect(await ben.cpr("log")).toMatch(/todo.start +Ship refunds.*remember +Deploys need the VPN/s);
  expect(ben.read(".cpr/NOTES.md")).toContain("Current focus: Ship refunds.");
  expect(await ana.cpr("log")).toContain("Drop zebra (since deleted or changed)");
});

test.each(["kept", "lost"])("what is deleted before it syncs never reaches the team (state %s)", async (state) => {
  const box = sandbox();
  const ana = box.machine().project();
  await ana.cpr("remember", "Deploys need the VPN");
  await ana.cpr("remote", "set", box.path("team"), "--team", "--yes");
  await ana.cpr("remember", "Zebra is leaving");
  edit(ana, ".cpr/MEMORY.md", /.*Zebra.*\n/);
  if (state === "lost") rmSync(ana.path(".cpr/.state"), { recursive: true });
  await ana.cpr("sync");
  const ben = await teammateOf(box, ana);
  expect(everything(ben)).toContain("remember: Deploys need the VPN");
  expect(everything(ben)).not.toContain("Zebra");
});

test("a long day of events loses its deleted entries without being held back", async () => {
  const box = sandbox();
  const line = (n) => `- 2026-03-05T10:00:00+00:00 ana@laptop remember: Zebra ${n} <!-- cpr:aaaa${n} -->\n`;
  const events = `# Events 2026-03-05\n\n${Array.from({ length: 30 }, (_, n) => line(n)).join("")}`;
  const ana = box.machine().project({ ".cpr/vault/events/2026-03-05.md": events, ".cpr/MEMORY.md": "- Zebra 7\n" });
  await ana.cpr("sync");
  await ana.cpr("remote", "set", box.path("team"), "--team", "--yes");
  expect((await teammateOf(box, ana)).read(".cpr/vault/events/2026-03-05.md")).toBe(
    `# Events 2026-03-05\n\n${line(7)}`,
  );
});

test("the brief drops the event of a fact that now says the opposite, and keeps a recap that someone wrote", async () => {
  const shop = project();
  await shop.cpr("remember", "deploy on Fridays");
  await shop.cpr("recap", "As of 2026-03-05. Next: renew the certificates.");
  edit(shop, ".cpr/MEMORY.md", "deploy on", "Never deploy on");
  const brief = await shop.cpr("resume");
  expect(brief).not.toContain("remember: deploy");
  expect(brief).toMatch(/Previously:.*renew the certificates/s);
});

test("a file that is removed before it syncs can be restored here, and is not in the team's history", async () => {
  const box = sandbox();
  const ana = box.machine().project({ ".cpr/MEMORY.md": "- One\n" });
  await ana.cpr("remote", "set", box.path("team"), "--team", "--yes");
  const ben = await teammateOf(box, ana);
  ana.write({ ".cpr/topics/staff.md": "- Zebra is leaving\n" });
  await ana.cpr("rm", "topics/staff.md");
  await ben.cpr("remember", "Two");
  await ben.cpr("sync");
  expect((await ben.run(["history", "topics/staff.md"])).stdout).not.toContain("Zebra");
  await ana.cpr("restore", "topics/staff.md");
  expect(everything(ana)).toMatch(/Two.*Zebra/);
});

test("a team does not get the earlier version of a file whose deletions are held back", async () => {
  const box = sandbox();
  const ana = box
    .machine()
    .project({ ".cpr/MEMORY.md": Array.from({ length: 30 }, (_, n) => `- Zebra ${n}\n`).join("") });
  await ana.cpr("sync");
  ana.write({ ".cpr/MEMORY.md": "- Kept\n" });
  const refused = await ana.run(["remote", "set", box.path("team"), "--team", "--yes"]);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringMatching(/earlier version of MEMORY.md.*--yes/) });
  await ana.cpr("sync", "--yes");
  expect((await teammateOf(box, ana)).read(".cpr/MEMORY.md")).toBe("- Kept\n");
});

test.each(["offline", "pulling"])("what is recorded and deleted while %s never reaches the team", async (how) => {
  const box = sandbox();
  const url = new Folder(box.path("team")).dir;
  const [ana, bo] = [teammate(box, "ana", url), teammate(box, "bo", url)];
  await ana.cpr("remember", "The port is 5432");
  await syncInTurn(ana, bo);
  await bo.cpr("remember", "The queue is Kafka");
  await bo.cpr("sync");

  if (how === "offline") renameSync(url, box.path("away"));
  await ana.cpr("remember", "Zebra is leaving");
  await ana.cpr("remember", "Deploys are on Monday");
  await ana.run(how === "offline" ? ["sync"] : ["sync", "--pull"]);
  edit(ana, ".cpr/MEMORY.md", /.*Zebra.*\n/);
  if (how === "offline") renameSync(box.path("away"), url);
  await syncInTurn(ana, bo);

  expect([...holding(url, /zebra/i), ...holding(bo.dir, /zebra/i)]).toEqual([]);
  expect(bo.read(".cpr/MEMORY.md")).toBe(ana.read(".cpr/MEMORY.md"));
  expect(await bo.cpr("resume")).toContain("Deploys are on Monday (by ana)");
  expect(await ana.cpr("resume")).toContain("The queue is Kafka (by bo)");
  expect(await ana.cpr("history", "MEMORY.md", "--diff")).toContain("Zebra");
});

test("a line that is recorded offline and then marked private never reaches the team", async () => {
  const box = sandbox();
  const url = new Folder(box.path("team")).dir;
  const ana = teammate(box, "ana", url);
  await ana.cpr("remember", "The port is 5432");
  await ana.cpr("sync");
  await ana.cpr("remember", "Zebra is leaving");
  await ana.cpr("sync", "--pull");
  edit(ana, ".cpr/MEMORY.md", "Zebra is leaving", "<private>Zebra is leaving</private>");
  expect(await ana.run(["sync"])).toMatchObject({ code: 1, stderr: expect.stringContaining("Nothing is sent while") });
  edit(ana, ".cpr/MEMORY.md", /.*Zebra.*\n/);
  await ana.cpr("sync");
  expect(holding(url, /zebra/i)).toEqual([]);
});
