import { renameSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { prose } from "../../bench/support/prose.ts";
import { ageLocks, withFaults } from "../hard-use/faults.ts";
import type { TestProject } from "../support/sandbox.ts";
import { filesUnder, syncInTurn, twoMachines } from "./machines.ts";

const PROFILE = "../home/cpr/user/PROFILE.md";
const BRIEFED = {
  ".cpr/MEMORY.md": "# Memory\n\n- Prices are cents\n- Deploys need a ticket\n",
  ".cpr/TODO.md": "# Tasks\n\n- [ ] Ship the cart\n",
  ".cpr/private/scratchpad.md": "# Scratchpad\n\nClock skew\n",
  [PROFILE]: "# Profile\n\n- Prefers short answers\n",
};
const log = (n: number) => `.cpr/private/raw/log/${n}.md`;
const logs = (count: number, words = 5) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [log(n), `${prose(n, words)}\n`]));
const changes = async (project: TestProject, ...args: string[]) =>
  (await project.json("sync", ...args)).spaces.flatMap(({ pulled, pushed, conflicts }) => [
    ...pulled.map((path) => `pulled ${path}`),
    ...pushed.map((path) => `pushed ${path}`),
    ...conflicts,
  ]);
const change = (project: TestProject, path: string, from: string | RegExp, to: string) =>
  project.write({ [path]: project.read(path).replace(from, to) });

/** The second machine's first pull gets no further than the opening of the private space's one large commit. */
async function stalledPull() {
  const machines = twoMachines({ ...BRIEFED, ...logs(8, 45_000) });
  const { laptop, desktop, remote } = machines;
  await laptop.cpr("sync");
  const part = filesUnder(remote.dir).find((path) => path.endsWith(".1"));
  renameSync(part, remote.path("late"));
  await desktop.run(["sync", "--pull"]);
  return { ...machines, deliver: () => renameSync(remote.path("late"), part) };
}

test("a large first pull brings L1 and L2 before the rest, and edits made to them meanwhile merge", async () => {
  const { laptop, desktop, deliver } = await stalledPull();
  for (const [path, text] of Object.entries(BRIEFED)) expect(desktop.read(path)).toBe(text);
  expect(desktop.exists(log(0))).toBe(false);

  change(desktop, ".cpr/private/scratchpad.md", "Clock skew\n", "Cache misses\n");
  deliver();
  await syncInTurn(desktop, laptop);
  expect(laptop.read(".cpr/private/scratchpad.md")).toBe("# Scratchpad\n\nCache misses\n");
  expect(desktop.snapshot(".cpr")).toEqual(laptop.snapshot(".cpr"));
});

test("what came ahead of a first pull is kept if the remote is then wiped", async () => {
  const { desktop, remote, on } = await stalledPull();
  rmSync(remote.path("projects"), { recursive: true });
  const third = on("third");
  await syncInTurn(desktop, third);
  expect(third.read(".cpr/private/scratchpad.md")).toBe(BRIEFED[".cpr/private/scratchpad.md"]);
});

test("the sync after a pull does not read its files again, yet finds an edit of the same length", async () => {
  const { box, laptop, desktop } = twoMachines(logs(600));
  await syncInTurn(laptop, desktop);
  const before = desktop.read(log(7));
  desktop.write({ [log(7)]: before.toUpperCase() });
  box.write({
    "reads.cjs": `const fs = require("node:fs"), read = fs.readFileSync;
      fs.readFileSync = (path, ...rest) => (/raw.log/.test(path) && console.error(path), read(path, ...rest));`,
  });
  const { stderr } = await desktop.run(["sync"], { env: { NODE_OPTIONS: `--require "${box.path("reads.cjs")}"` } });
  // Files that were written in the last tick of the disk's clock before the state was saved are read once.
  expect(new Set(stderr.split("\n")).size).toBeLessThan(300);
  await laptop.cpr("sync");
  expect(laptop.read(log(7))).toBe(before.toUpperCase());
});

test.each([300, 900])(
  "a large pull that is killed at write %i leaves no part of a file to be sent",
  async (FAULT_AT) => {
    const { laptop, desktop } = twoMachines({ ...BRIEFED, ...logs(600) });
    await laptop.cpr("sync");
    const whole = laptop.snapshot(".cpr");
    expect((await desktop.run(["sync"], { env: withFaults({ FAULT: "kill", FAULT_AT }) })).code).toBe(null);
    expect(whole).toMatchObject(desktop.snapshot(".cpr"));
    expect(desktop.exists(".cpr/private/scratchpad.md") && desktop.exists(PROFILE)).toBe(true);
    ageLocks(desktop.machine.dir);
    expect((await changes(desktop)).filter((each) => !each.startsWith("pulled"))).toEqual([]);
    expect(desktop.snapshot(".cpr")).toEqual(whole);
  },
);

test("a start's pull leaves an edit in L3 for the next sync, unless that file has news too", async () => {
  const { laptop, desktop } = twoMachines({ ...BRIEFED, ...logs(2) });
  await syncInTurn(laptop, desktop);
  change(desktop, log(0), /$/, "\nFrom the desktop\n");
  await change(laptop, ".cpr/private/scratchpad.md", "skew", "drift").cpr("sync");
  rmSync(desktop.path(".cpr/TODO.md"));
  expect(await changes(desktop, "--news")).toEqual(["pulled .cpr/TODO.md", "pulled .cpr/private/scratchpad.md"]);
  expect(await changes(desktop)).toEqual([`pushed ${log(0)}`]);

  change(desktop, log(1), /$/, "\nFrom the desktop\n");
  await change(laptop, log(1), /^/, "From the laptop\n\n").cpr("sync");
  await desktop.cpr("sync", "--news");
  expect(desktop.read(log(1))).toMatch(/^From the laptop.*From the desktop/s);
});
