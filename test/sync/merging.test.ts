import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import type { TestProject } from "../support/sandbox.ts";
import { syncInTurn, twoMachines } from "./machines.ts";

const MARK = /cpr:conflict/g;

function edit(project: TestProject, path: string, from: string | RegExp, to: string) {
  project.write({ [`.cpr/${path}`]: project.read(`.cpr/${path}`).replace(from, to) });
}

async function sharing(files = {}) {
  const machines = twoMachines(files);
  await syncInTurn(machines.laptop, machines.desktop);
  const settled = async (path: string) => {
    await syncInTurn(machines.laptop, machines.desktop, machines.laptop);
    expect(machines.desktop.read(`.cpr/${path}`)).toBe(machines.laptop.read(`.cpr/${path}`));
    return machines.laptop.read(`.cpr/${path}`);
  };
  return { ...machines, settled };
}

test("a task that is done on one machine and blocked on another is a marked conflict", async () => {
  const tasks = "## Current Tasks\n\n- [ ] Add refunds\n- [ ] Add tax\n\n## Blocked Tasks\n\n## Completed\n";
  const { laptop, desktop, settled } = await sharing({ ".cpr/TODO.md": tasks });
  await laptop.cpr("todo", "done", "refunds");
  await desktop.cpr("todo", "block", "refunds", "--by", "legal");
  edit(laptop, "TODO.md", "[ ] Add tax", "[x] Add tax");
  edit(desktop, "TODO.md", /(- \[ \] Add tax\n)(\n## Blocked Tasks\n\n)/, "$2$1");

  expect((await settled("TODO.md")).match(MARK)).toHaveLength(4);
  const open = (await laptop.json("todo", "list")).tasks.map(({ title, status }) => `${title}: ${status}`);
  expect(open.sort()).toEqual(["Add refunds: blocked", "Add tax: blocked"]);
});

test("edits to different lines of a paragraph merge, and two rewordings of one line conflict", async () => {
  const lines = Array.from({ length: 7 }, (_, index) => `Step ${index + 1} of the release is manual.`);
  const text = `# Release\n\n${lines.join("\n")}\n\n- The port is 5432\n`;
  const { laptop, desktop, settled } = await sharing({ ".cpr/topics/release.md": text });
  const automate = (source: string, steps: string) =>
    source.replace(new RegExp(`([${steps}] of the release is) manual`, "g"), "$1 scripted");
  laptop.write({ ".cpr/topics/release.md": automate(text, "14").replace("5432", "6000") });
  desktop.write({ ".cpr/topics/release.md": automate(text, "37").replace("5432", "7000") });

  const ports = "6000 <!-- cpr:conflict -->\n- The port is 7000 <!-- cpr:conflict -->";
  expect(await settled("topics/release.md")).toBe(automate(text, "1347").replace("5432", ports));
  expect(await laptop.cpr("status")).toMatch(/conflict/i);
  edit(laptop, "topics/release.md", /- The port is 6000.*\n/, "");
  expect(await settled("topics/release.md")).toBe(automate(text, "1347").replace("5432", "7000"));
});

test("what two machines both recorded counts once", async () => {
  const { laptop, desktop, settled } = await sharing();
  await laptop.cpr("decide", "Use MySQL");
  await settled("DECISIONS.log");
  for (const machine of [laptop, desktop]) {
    await machine.cpr("remember", "Prices are cents", ...(machine === desktop ? ["--pin"] : []));
    await machine.cpr("todo", "add", "Add refunds", ...(machine === desktop ? ["--notes", "Ask finance"] : []));
    await machine.cpr("decide", "Use Postgres", "--why", "It has DDL", "--supersedes", "Use MySQL");
    await machine.cpr("note", "The cache is cold");
    await machine.cpr("recap", "We shipped billing");
  }
  edit(desktop, "DECISIONS.log", /\[.*\] Use Postgres/, "[2026-01-01 10:00 +00:00] Use Postgres");

  await settled("MEMORY.md");
  const all = ["MEMORY.md", "TODO.md", "DECISIONS.log", "NOTES.md"].map((path) => laptop.read(`.cpr/${path}`)).join();
  for (const said of ["Prices are", "Add refunds", "Ask finance", "Use Postgres", "cache is cold", "We shipped"]) {
    expect(all.split(said), said).toHaveLength(2);
  }
  expect(all).not.toMatch(MARK);
  expect(all).toMatch(/## Pinned\n\n- Prices are cents/);
  expect(all).toContain(`Superseded By: ${/Use Postgres <!-- cpr:(\w+)/.exec(all)[1]}`);
});

test("the same words under two headings are two facts", async () => {
  const { laptop, desktop, settled } = await sharing({ ".cpr/MEMORY.md": "# Memory\n\n## Always\n\n## Never\n" });
  edit(laptop, "MEMORY.md", "Always\n", "Always\n\n- Squash <!-- cpr:aaaaaa ana -->\n");
  edit(desktop, "MEMORY.md", "Never\n", "Never\n\n- Squash <!-- cpr:bbbbbb ana -->\n");
  expect((await settled("MEMORY.md")).match(/Squash/g)).toHaveLength(2);
});

test.each(["the original", "the copy"])(
  "a copied folder brings back no deleted entry if %s syncs first",
  async (first) => {
    const { laptop, desktop } = twoMachines({ ".cpr/MEMORY.md": "# Memory\n\n## I Remember\n\n- Prices are cents\n" });
    await laptop.cpr("sync");
    await laptop.cpr("remember", "The port is 5432");
    cpSync(laptop.path(".cpr"), desktop.path(".cpr"), { recursive: true });
    edit(laptop, "MEMORY.md", /- The port.*\n/, "");
    await desktop.cpr("remember", "Tax is rounded once");

    await syncInTurn(...(first === "the copy" ? [desktop] : []), laptop, desktop, laptop);
    for (const machine of [laptop, desktop]) {
      expect(machine.read(".cpr/MEMORY.md")).not.toContain("5432");
      expect(machine.read(".cpr/MEMORY.md")).toContain("Tax is rounded once");
    }
  },
);
