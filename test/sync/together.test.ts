import { spawn } from "node:child_process";
import { once } from "node:events";
import { describe, expect, test } from "vitest";
import { CPR, Folder } from "../support/sandbox.ts";
import { sandbox } from "../support/setup.ts";
import { syncInTurn, teammate } from "./machines.ts";

async function team(files = {}) {
  const box = sandbox();
  const remote = new Folder(box.path("team")).dir;
  const [ana, bo] = [teammate(box, "ana", remote).write(files), teammate(box, "bo", remote)];
  const sync = () => syncInTurn(ana, bo, ana);
  await syncInTurn(ana, bo);
  return { ana, bo, sync };
}

const mine = async (who) => (await who.json("todo", "list", "--mine")).tasks.map(({ title }) => title);
const change = (who, file, from, to) => who.write({ [file]: who.read(file).replace(from, to) });
const TASKS = `## Current Tasks

- [ ] Rotate the keys <!-- cpr:k3f9x2 ana -->
- [ ] Write the manual
  - Assignee: @Bo

## Blocked Tasks

## Completed
`;

describe("a task", () => {
  test("belongs to whoever starts it, and the next one to start it is told", async () => {
    const { ana, bo, sync } = await team({ ".cpr/TODO.md": TASKS });
    expect(await ana.cpr("todo", "start", "keys")).not.toContain("already");
    await sync();
    expect([await mine(ana), await mine(bo)]).toEqual([["Rotate the keys"], ["Write the manual"]]);
    expect(await bo.cpr("resume")).toMatch(/Write the manual.*\n.*Rotate the keys.*owner: ana/);

    expect(await bo.cpr("todo", "start", "keys")).toContain("ana already has this task");
    expect(await bo.cpr("todo", "list")).toContain("(owner: ana, bo)");
    await bo.cpr("todo", "edit", "keys", "--owner", "bo");
    await sync();
    expect(await ana.cpr("todo", "list", "--mine")).toContain("ana has no tasks");
    await bo.cpr("todo", "edit", "keys", "--status", "pending");
    expect(await mine(bo)).toEqual(["Write the manual"]);
  });

  test("that two people start offline, on different days, is one task that both have", async () => {
    const { ana, bo, sync } = await team({ ".cpr/TODO.md": TASKS });
    for (const who of [ana, bo]) await who.cpr("todo", "start", "keys");
    change(bo, ".cpr/TODO.md", /\d{4}-\d\d-\d\d/, "2020-01-02");
    await sync();
    expect((await ana.json("todo", "list", "--mine")).tasks).toMatchObject([
      { owner: "ana, bo", started: "2020-01-02", author: "ana" },
    ]);
  });
});

describe("a conflict", () => {
  const FACTS = "---\nteam: red\n---\n\n- Deploys go out on Monday morning\n- The cache holds 10 items at most\n";
  async function disputed() {
    const people = await team({ ".cpr/TODO.md": TASKS, ".cpr/MEMORY.md": FACTS });
    const { ana, bo } = people;
    await ana.cpr("todo", "done", "keys");
    await bo.cpr("todo", "block", "keys", "--by", "No access");
    for (const [who, colour, day, size] of [
      [ana, "green", "Tuesday", "20"],
      [bo, "blue", "Friday", "30"],
    ]) {
      who.write({ ".cpr/MEMORY.md": FACTS.replace("red", colour).replace("Monday", day).replace("10", size) });
    }
    await people.sync();
    return people;
  }

  test("shows each side with its author, and ends for everyone when one is kept", async () => {
    const { ana, bo, sync } = await disputed();
    const { conflicts } = await bo.json("conflicts");
    expect(conflicts.map(({ versions }) => versions.map(({ author, text }) => `${author}: ${text}`))).toEqual([
      ["bo: team: blue", "ana: team: green"],
      ["bo: - Deploys go out on Friday morning", "ana: - Deploys go out on Tuesday morning"],
      ["ana: - The cache holds 20 items at most", "bo: - The cache holds 30 items at most"],
      [expect.stringMatching(/^bo: .*No access/s), expect.stringMatching(/^ana: - \[x\]/)],
    ]);
    expect(await ana.cpr("conflicts")).toBe(await bo.cpr("conflicts"));

    const before = bo.snapshot(".cpr");
    expect((await bo.run(["resolve", "k3f9x2"])).stderr).toMatch(/Version 2, by ana.*--keep NUMBER/s);
    expect((await bo.run(["resolve", "k3f9x2", "--keep", "3"])).stderr).toContain("1 to 2");
    expect((await bo.run(["resolve", "nothing", "--keep", "1"])).stderr).toContain("No conflict has");
    expect(bo.snapshot(".cpr")).toEqual(before);

    for (const [index, keep] of ["2", "mine", "ana", "theirs"].entries())
      await bo.cpr("resolve", conflicts[index].id, "--keep", keep);
    await sync();
    await sync();
    expect(await ana.cpr("conflicts")).toContain("No conflicts");
    expect(ana.read(".cpr/MEMORY.md")).toBe(
      FACTS.replace("red", "green").replace("Monday", "Friday").replace("10", "20"),
    );
    expect(ana.read(".cpr/TODO.md")).toMatch(/## Blocked Tasks\s+## Completed\s+- \[x\] Rotate the keys/);
    expect(await ana.cpr("history", "TODO.md")).toContain("No access");
  });

  test.runIf(process.platform === "linux")("is settled with the keyboard on a terminal", async () => {
    const { bo } = await disputed();
    const command = `stty cols 100 rows 40; '${process.execPath}' '${CPR}' resolve k3f9x2`;
    const child = spawn("script", ["-qec", command, "/dev/null"], { cwd: bo.dir, env: bo.machine.env });
    child.stdout.on("data", (text) => String(text).includes("Both, for now") && child.stdin.write("\u001b[B\r"));
    await once(child, "close");
    expect((await bo.json("todo", "list", "--status", "done")).tasks).toHaveLength(1);
    expect(bo.read(".cpr/TODO.md")).not.toContain("cpr:conflict");
  });
});
