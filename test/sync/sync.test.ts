import { cpSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { behindProxy, useBackend } from "../support/backends.ts";
import { Folder } from "../support/sandbox.ts";
import { sandbox } from "../support/setup.ts";
import { filesUnder, holding, syncInTurn, teammate, twoMachines } from "./machines.ts";

const edit = (project, path, from, to) => project.write({ [path]: project.read(path).replace(from, to) });
const LONG = `# Memory\n\n${Array.from({ length: 30 }, (_, index) => `- Fact ${index}\n`).join("")}`;

describe("two machines", () => {
  test("each add an entry offline in the same minute, and keep both (field reports 20 and 21)", async () => {
    const { laptop, desktop } = twoMachines();
    await laptop.cpr("decide", "Use cents");
    await syncInTurn(laptop, desktop);
    await Promise.all([laptop.cpr("decide", "Use Postgres"), desktop.cpr("decide", "Use Redis")]);
    await syncInTurn(laptop, desktop, laptop);
    expect(
      laptop
        .read(".cpr/DECISIONS.log")
        .match(/Use \w+/g)
        .sort(),
    ).toEqual(["Use Postgres", "Use Redis", "Use cents"]);
    expect(desktop.snapshot(".cpr")).toEqual(laptop.snapshot(".cpr"));
  });

  test("a conflict keeps both sides, is never called clean, and ends when one is deleted (field report 22)", async () => {
    const { laptop, desktop } = twoMachines();
    await laptop.cpr("todo", "add", "Listen on port 80");
    await syncInTurn(laptop, desktop);
    edit(laptop, ".cpr/TODO.md", "80", "8080");
    edit(desktop, ".cpr/TODO.md", "80", "443");
    await syncInTurn(laptop, desktop);
    for (const _again of [1, 2]) expect((await laptop.json("sync")).clean).toBe(false);
    expect((await laptop.json("status")).conflicts).toHaveLength(1);
    expect(await laptop.cpr("resume")).toMatch(/conflict in \.cpr\/TODO\.md.*port 443.*port 8080/s);

    edit(laptop, ".cpr/TODO.md", /.*8080.*\n/, "");
    await syncInTurn(laptop, desktop);
    expect((await desktop.json("sync")).clean).toBe(true);
    expect(desktop.read(".cpr/TODO.md")).toMatch(/port 443 <!-- cpr:\w+ ana -->\n/);
  });

  test("a file saved with CRLF and a BOM keeps them through a merge", async () => {
    const { laptop, desktop } = twoMachines({ ".cpr/MEMORY.md": "\uFEFF# Memory\r\n\r\n- One\r\n" });
    await syncInTurn(laptop, desktop);
    edit(laptop, ".cpr/MEMORY.md", /$/, "- Two\r\n");
    edit(desktop, ".cpr/MEMORY.md", "- One", "- Zero\r\n- One");
    await syncInTurn(laptop, desktop);
    expect(desktop.read(".cpr/MEMORY.md")).toBe("\uFEFF# Memory\r\n\r\n- Zero\r\n- One\r\n- Two\r\n");
  });

  test("a dry run names the files and writes nothing, and --pull leaves the remote as it is", async () => {
    const { box, remote, laptop, desktop } = twoMachines({ ".cpr/MEMORY.md": "- One\n" });
    await laptop.cpr("sync");
    desktop.write({ ".cpr/NOTES.md": "- Two\n" });
    const before = box.snapshot(".", /\/cache\/|\.state\/settings\.json/);
    expect(await desktop.cpr("sync", "--dry-run")).toMatch(/update \.cpr\/MEMORY\.md\s+send +\.cpr\/NOTES\.md/);
    expect(box.snapshot(".", /\/cache\/|\.state\/settings\.json/)).toEqual(before);
    const stored = remote.snapshot();
    await desktop.cpr("sync", "--pull");
    expect([desktop.read(".cpr/MEMORY.md"), remote.snapshot()]).toEqual(["- One\n", stored]);
  });

  test("a missing file comes back, even if a command has made a new one meanwhile", async () => {
    const { laptop } = twoMachines({ ".cpr/MEMORY.md": "- One\n", ".cpr/NOTES.md": "- Two\n" });
    await laptop.cpr("sync");
    for (const name of ["MEMORY.md", "NOTES.md"]) rmSync(laptop.path(".cpr", name));
    await laptop.cpr("remember", "Three");
    expect((await laptop.run(["sync"])).stderr).toMatch(/restored.*\n +\.cpr\/NOTES\.md/);
    expect(laptop.read(".cpr/MEMORY.md")).toMatch(/One.*Three|Three.*One/s);
  });

  test("an edit that drops most of a long file waits to be confirmed", async () => {
    const { laptop, desktop } = twoMachines({ ".cpr/MEMORY.md": LONG });
    await laptop.cpr("sync");
    laptop.write({ ".cpr/MEMORY.md": "# Memory\n" });
    expect((await laptop.run(["sync"])).stderr).toContain("It lost 30 of its 31 lines");
    await desktop.cpr("sync");
    expect(desktop.read(".cpr/MEMORY.md")).toBe(LONG);
    await laptop.cpr("sync", "--yes");
    await desktop.cpr("sync");
    expect(desktop.read(".cpr/MEMORY.md")).toBe("# Memory\n");
  });

  test("--repair puts back objects that were lost or damaged", async () => {
    const { remote, laptop, desktop } = twoMachines();
    for (const fact of ["One", "Two", "Three"]) {
      await laptop.cpr("remember", fact);
      await laptop.cpr("sync");
    }
    const [lost, damaged] = filesUnder(remote.dir).filter((path) => path.includes("/commits/"));
    rmSync(lost);
    remote.write({ [damaged]: "cpr" });
    expect((await desktop.run(["sync", "--pull"])).stderr).toContain("incomplete or damaged");
    await laptop.cpr("sync", "--repair");
    await desktop.cpr("sync");
    expect(desktop.snapshot(".cpr")).toEqual(laptop.snapshot(".cpr"));
  });

  test("an unmounted drive is an error, and nothing is deleted", async () => {
    const { remote, laptop } = twoMachines({ ".cpr/MEMORY.md": "- One\n" });
    await laptop.cpr("sync");
    rmSync(remote.dir, { recursive: true });
    expect(await laptop.run(["sync"])).toMatchObject({ code: 1, stderr: expect.stringContaining(remote.dir) });
    expect(await laptop.run(["doctor"])).toMatchObject({ code: 1, stdout: expect.stringContaining(remote.dir) });
    expect([laptop.read(".cpr/MEMORY.md"), remote.exists(".")]).toEqual(["- One\n", false]);
  });
});

describe("remotes", () => {
  test("changing one's own carries the history over", async () => {
    const box = sandbox();
    const laptop = box.machine().project({ ".cpr/MEMORY.md": "- One\n" });
    await laptop.cpr("sync");
    laptop.write({ ".cpr/MEMORY.md": "- Two\n" });
    await laptop.cpr("remote", "set", box.path("drive/cpr"));
    const desktop = box.machine("ana", "desktop").project();
    await desktop.cpr("remote", "set", box.path("drive/cpr"));
    expect(await desktop.cpr("history", "MEMORY.md")).toMatch(/-- One\s+\+- Two/);
  });

  test("joining a team shows what is published, leaves out what was deleted, and a clone needs only init", async () => {
    const box = sandbox();
    const ana = box.machine().project({ ".cpr/MEMORY.md": "- Okapi\n- Prices are in cents\n" });
    await ana.cpr("sync");
    edit(ana, ".cpr/MEMORY.md", "- Okapi\n", "");
    const asked = await ana.run(["remote", "set", box.path("team"), "--team"]);
    expect([asked.code, asked.stderr, box.exists("team")]).toEqual([1, expect.stringContaining("MEMORY.md"), false]);
    await ana.cpr("remote", "set", box.path("team"), "--team", "--yes");
    expect(holding(box.path("team"), /Okapi/)).toEqual([]);

    ana.git("add", ".cprrc");
    ana.git("commit", "-m", "Share memory");
    const bo = box.machine("bo").repository();
    bo.git("pull", ana.dir, "main");
    await bo.cpr("init", "--yes");
    expect(bo.read(".cpr/MEMORY.md")).toBe("- Prices are in cents\n");
  });

  test("on a branch that names no team or another one, shared sync pauses and goes nowhere else", async () => {
    const box = sandbox();
    const [team, other] = [new Folder(box.path("team")), new Folder(box.path("other"))];
    const ana = teammate(box, "ana", team.dir);
    await ana.cpr("remember", "One");
    await ana.cpr("sync");
    await ana.cpr("remember", "Okapi");
    for (const remote of [undefined, other.dir]) {
      ana.write({ ".cprrc": { project: "shop", remote } });
      expect(await ana.run(["sync"])).toMatchObject({ code: 1, stderr: expect.stringContaining("paused") });
    }
    expect([team.dir, other.dir, ana.machine.home.dir].flatMap((dir) => holding(dir, /Okapi/))).toEqual([]);
  });

  test("private memory never goes to the team's address", async () => {
    const box = sandbox();
    const team = new Folder(box.path("team"));
    const ana = teammate(box, "ana", team.dir, { CPR_REMOTE: team.dir });
    await ana.cpr("scratch", "Okapi");
    expect((await ana.run(["sync"])).stderr).toContain("private memory never goes there");
    expect(holding(team.dir, /Okapi/)).toEqual([]);
  });

  test("a password in an address is never printed", async () => {
    const ana = sandbox().machine("ana", "laptop", { CPR_REMOTE: "redis://ana:okapi@127.0.0.1:1" }).project();
    for (const command of ["sync", "status", "doctor", "config", "remote", "resume"]) {
      const { stdout, stderr } = await ana.run([command]);
      expect(stdout + stderr).toContain("127.0.0.1:1");
      expect(stdout + stderr).not.toContain("okapi");
    }
  });
});

describe("by itself", () => {
  const redis = useBackend("redis");

  test("an edit reaches another machine's next session, which is told once who changed what", async () => {
    const { laptop, desktop } = twoMachines({}, { CPR_SYNC_AUTO: "true", CPR_SYNC_INTERVAL: "0" });
    await laptop.cpr("todo", "add", "Add refunds");
    await laptop.idle();
    // On a slow machine the first pull may outlast the start, and then the second session is told.
    const briefs = [];
    for (const session_id of ["one", "two", "three"]) {
      briefs.push((await desktop.hook("SessionStart", { source: "startup", session_id })).context);
      await desktop.idle();
    }
    expect(briefs[1]).toContain("Add refunds");
    expect(briefs.filter((brief) => brief.includes("ana@laptop: .cpr/TODO.md"))).toHaveLength(1);
  });

  test("what a slow remote brings after the start comes with a prompt, once", async () => {
    const box = sandbox();
    const { proxy, url } = await behindProxy(redis().remote());
    const on = (name: string, env = {}) => box.machine("ana", name, { CPR_REMOTE: url, ...env }).project();
    const [laptop, desktop] = [on("laptop"), on("desktop", { CPR_SYNC_AUTO: "true", CPR_SYNC_INTERVAL: "0" })];
    await laptop.cpr("todo", "add", "Add refunds");
    await laptop.cpr("sync");
    proxy.delayMs = 1600;
    expect((await desktop.hook("SessionStart", { source: "startup" })).context).toContain("under way");
    proxy.delayMs = 0;
    await desktop.idle();
    const prompt = async () => (await desktop.hook("UserPromptSubmit", { prompt: "Go on" })).context ?? "";
    expect(await prompt()).toMatch(/what changed.*Add refunds/s);
    expect(await prompt()).toBe("");
    await desktop.idle();
  });

  test("a burst of edits makes few commits", async () => {
    const { laptop } = twoMachines({}, { CPR_SYNC_AUTO: "true", CPR_SYNC_INTERVAL: "8" });
    await Promise.all([1, 2, 3, 4, 5, 6].map((number) => laptop.cpr("remember", `Fact ${number}`)));
    await laptop.idle();
    expect((await laptop.json("history", "MEMORY.md")).versions.length).toBeLessThan(4);
    expect((await laptop.json("sync")).spaces.flatMap(({ pushed }) => pushed)).toEqual([]);
  });

  test("with a dead remote a session starts with the local brief, which may be behind (field report 12)", async () => {
    const env = { CPR_SYNC_AUTO: "true", CPR_SYNC_INTERVAL: "0", CPR_REMOTE: "redis://127.0.0.1:1" };
    const { laptop } = twoMachines({ ".cpr/MEMORY.md": "- Prices in cents\n" }, env);
    const { code, context } = await laptop.hook("SessionStart", { source: "startup" });
    expect([code, context]).toEqual([0, expect.stringMatching(/may be behind.*Prices in cents/s)]);
    expect((await laptop.hook("Stop")).code).toBe(0);
    await laptop.idle();
  });
});

test("machines that each merged the other's edits, and then edit one task again, meet no conflict", async () => {
  const box = sandbox();
  const on = (name) => box.machine("ana", name, { CPR_REMOTE: new Folder(box.path(`${name}-copy`)).dir }).project();
  const [laptop, desktop] = [on("laptop"), on("desktop")];
  async function syncAndCarry() {
    await syncInTurn(laptop, desktop);
    cpSync(box.path("laptop-copy"), box.path("desktop-copy"), { recursive: true });
    cpSync(box.path("desktop-copy"), box.path("laptop-copy"), { recursive: true });
  }
  const edit = (shop, task, ...args) => shop.cpr("todo", "edit", task, ...args);
  for (const task of ["Refunds", "Taxes"]) await laptop.cpr("todo", "add", task);
  await syncAndCarry();
  await syncAndCarry();
  await edit(laptop, "Refunds", "--notes", "Old");
  await edit(desktop, "Taxes", "--notes", "Old");
  await syncAndCarry();
  await syncInTurn(laptop, desktop);

  for (const task of ["Refunds", "Taxes"]) {
    await edit(laptop, task, "--notes", "New");
    await edit(desktop, task, "--impact", "High");
  }
  await syncAndCarry();
  await syncAndCarry();
  expect(
    laptop
      .read(".cpr/TODO.md")
      .match(/Old|New|High|conflict/g)
      .sort(),
  ).toEqual(["High", "High", "New", "New"]);
  expect(desktop.read(".cpr/TODO.md")).toBe(laptop.read(".cpr/TODO.md"));
});
