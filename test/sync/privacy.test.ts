import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { SECRET } from "../curate/samples.ts";
import { Folder } from "../support/sandbox.ts";
import { project, sandbox } from "../support/setup.ts";
import { Transcript } from "../support/transcript.ts";

const withSession = (shop) =>
  shop.cpr("capture", new Transcript().prompt("Okapi leaves on Friday").reply("Ok.").save(shop));

test("a shared log has no word of the prompt that its private files are named after", async () => {
  const shop = project();
  await withSession(shop);
  const args = ["compress", "--topic", "access", "--sections", "decisions", "--session", "00000001"];
  expect((await shop.run(args, { input: "## Decisions\n- Use the script\n" })).stdout).toContain("Use the script");
  expect(JSON.stringify(shop.snapshot(".cpr/vault"))).not.toMatch(/okapi/i);
});

test("a purge leaves no folder that is named after its text", async () => {
  const shop = project();
  await withSession(shop);
  await shop.cpr("purge", "Okapi leaves", "--yes");
  expect(readdirSync(shop.path(".cpr"), { recursive: true }).join()).not.toMatch(/okapi/i);
});

test("a secret typed into a task reaches neither the events nor an export", async () => {
  const shop = project({ ".cpr/TODO.md": `- [ ] Rotate ${SECRET} <private>okapi</private>\n` });
  const shown = [await shop.cpr("todo", "done", "Rotate"), await shop.cpr("export", "--shared")];
  for (const text of [...shown, JSON.stringify(shop.snapshot(".cpr/vault"))]) {
    expect(text).toContain("Rotate [REDACTED]");
    expect(text).not.toContain("okapi");
  }
  expect(await shop.cpr("export")).not.toContain(SECRET);
});

test("another person's own remote is not joined without a yes, and one's own is", async () => {
  const box = sandbox();
  const { dir } = new Folder(box.path("remote"));
  const [ana, ben, desktop] = [box.machine(), box.machine("ben"), box.machine("ana", "desk")].map((each) =>
    each.project(),
  );
  await ana.cpr("remember", "--private", "Okapi");
  await ana.cpr("remote", "set", dir);
  const { code, stderr } = await ben.run(["remote", "set", dir]);
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(/private memory of ana.*--team/) });
  await ben.cpr("sync");
  expect(await ben.cpr("resume")).not.toContain("Okapi");
  await desktop.cpr("remote", "set", dir);
  expect(await desktop.cpr("resume")).toContain("Okapi");
});

test("a remote that git would see is not made without a yes, and an ignored one is", async () => {
  const shop = project({ ".gitignore": "kept/\n" });
  expect((await shop.run(["remote", "set", "./mem"])).stderr).toContain("could be committed");
  expect(shop.exists("mem")).toBe(false);
  await shop.cpr("remote", "set", "./kept");
});
