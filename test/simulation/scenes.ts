import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import type { Replica } from "./replica.ts";
import type { World } from "./world.ts";

const PARAGRAPH = "topics/release.md";
const STEPS = [1, 2, 3, 4, 5, 6, 7].map((step) => `Step ${step} of the release is manual.`);

const count = (text: string, part: string) => text.split(part).length - 1;
const linesWith = (text: string, part: string) => text.split("\n").filter((line) => line.includes(part));

async function catchUp(world: World, replica: Replica, share = 1) {
  world.storeOf(replica).deliver(replica.name, share);
  await world.sync(replica);
}

/** Each merges the other's edit by itself and goes on, so their next merge has two nearest ancestors. */
async function crissCross(world: World, one: Replica, other: Replica) {
  const edit = (replica: Replica, task: string, details) => replica.recorder.changeTask(task, undefined, details);
  await edit(one, "Cross north", { notes: "first" });
  await edit(other, "Cross south", { notes: "first" });
  for (const replica of [one, other]) await catchUp(world, replica, 0);
  for (const { name } of [one, other]) world.storeOf(one).deliver(name, 1);
  for (const replica of [one, other]) await catchUp(world, replica, 0);
  for (const task of ["Cross north", "Cross south"]) {
    await edit(one, task, { notes: "second" });
    await edit(other, task, { impact: "small" });
  }
  for (const replica of [one, other]) await catchUp(world, replica, 0);
}

/**
 * Meetings that chance seldom arranges and the model would excuse, played on whatever history a run has made. The
 * machines and the order of their syncs are random. `settle` brings everyone up to date.
 */
export async function playScenes(world: World, settle: () => Promise<unknown>) {
  const { random } = world;
  const shuffled = world.replicas.map((replica) => ({ replica, at: random.next() })).sort((a, b) => a.at - b.at);
  const [a, b, c] = shuffled.map(({ replica }) => replica);
  const mayPause = async () => {
    if (random.chance(0.5)) await catchUp(world, random.pick([a, b, c]), random.pick([0, 0.7, 1]));
  };
  a.write({ [PARAGRAPH]: `${STEPS.join("\n")}\n` });
  for (const task of ["Disputed", "Cross north", "Cross south"]) await a.recorder.addTask(task);
  for (const replica of [a, b, c]) await catchUp(world, replica);
  await crissCross(world, a, b);

  await a.recorder.changeTask("Disputed", "done");
  await c.recorder.changeTask("Disputed", "blocked", { blockedBy: "legal" });
  const scripted = [0, 1 + random.below(3), 4 + random.below(3)];
  const script = (line: string, index: number, which: number[]) =>
    which.includes(index) ? line.replace("manual", "scripted") : line;
  for (const [index, replica] of [a, b, c].entries()) {
    replica.write({ [PARAGRAPH]: `${STEPS.map((line, at) => script(line, at, [scripted[index]])).join("\n")}\n` });
    await replica.recorder.remember("Twin fact");
    await replica.recorder.addTask("Twin task");
    await replica.recorder.decide("Twin decision", { why: "It is plain" });
    await replica.recorder.note("Twin note");
  }
  await c.recorder.remember("Regretted");
  cpSync(c.dir, Object.assign(world.add(), { inTeam: c.inTeam }).dir, { recursive: true });
  c.editLines("MEMORY.md", (lines) =>
    lines.splice(
      lines.findIndex((line) => line.includes("Regretted")),
      1,
    ),
  );
  for (let pauses = 0; pauses < 6; pauses++) await mayPause();
  await settle();

  const all = ["MEMORY.md", "TODO.md", "DECISIONS.log", "NOTES.md"].map((path) => a.read(path)).join("\n");
  for (const said of ["Twin fact", "Twin task", "Twin decision", "Twin note", "Cross north", "Cross south"]) {
    assert.equal(count(all, said), 1, `${said} is there ${count(all, said)} times`);
  }
  assert.deepEqual([count(all, ": second"), count(all, ": small")], [2, 2], "an edit after a criss-cross is lost");
  assert.equal(count(linesWith(all, "Disputed").join(), "cpr:conflict"), 2, "done against blocked is no conflict");
  assert.equal(count(all, "Regretted"), 0, "a copied folder brought back a deleted entry");
  const expected = `${STEPS.map((line, at) => script(line, at, scripted)).join("\n")}\n`;
  assert.equal(a.read(PARAGRAPH), expected, "edits to different lines of a paragraph did not merge");
}
