import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { inflateRawSync } from "node:zlib";
import { MISHAPS, takeOutSecrets } from "./mishaps.ts";
import { type Replica, SECRET } from "./replica.ts";
import { agreeOnKey, KEY_EVENTS } from "./rotations.ts";
import { playScenes } from "./scenes.ts";
import type { World } from "./world.ts";

const REPLICAS = 5;
const MAX_ROUNDS = 10;

/** Files, saved bases and history. */
function everythingIn(replica: Replica) {
  const all = Object.entries(replica.snapshot(".", null));
  const isCommit = (path: string) => /\/commits\/\d/.test(path);
  return all.map(([path, text]) => (isCommit(path) ? inflateRawSync(readFileSync(replica.path(path))) : text)).join();
}

/** Everyone syncs at once, round after round, until a round writes nothing. Returns what was reported in that one. */
async function settle(world: World, options = {}) {
  const store = world.storeOf(world.replicas[0]);
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const before = [store.writes, JSON.stringify(world.replicas.map((each) => each.texts()))];
    for (const { name } of world.replicas) store.deliver(name, 1);
    const problems: string[] = [];
    for (const replica of world.replicas) {
      const { report, failure } = await world.sync(replica, { confirm: true, ...(round === 0 && options) });
      assert.ifError(failure);
      problems.push(...report.problems, ...report.held.map(({ reason }) => reason));
    }
    if (before[0] === store.writes && before[1] === JSON.stringify(world.replicas.map((each) => each.texts())))
      return problems;
  }
  assert.fail(`syncing still writes after ${MAX_ROUNDS} rounds`);
}

/** One run. It throws if a promise is broken, and returns how many entries were checked exactly. */
export async function simulate(world: World, steps: number) {
  const { random, replicas } = world;
  const share = random.pick([0.15, 0.5]);
  const mishaps = Object.keys(MISHAPS).filter(() => random.chance(share));
  const weather = { late: random.chance(0.6), failureRate: random.pick([0, 0.03]) };
  for (const store of [world.own, world.team]) Object.assign(store, weather);
  world.killRate = random.pick([0, 0.2]);
  while (replicas.length < REPLICAS) await world.join();

  for (let step = 0; step < steps; step++) {
    const replica = random.pick(replicas);
    if (world.isEncrypted && random.chance(0.1)) {
      const name = random.pick(Object.keys(KEY_EVENTS));
      world.trace.push(`${replica.name}: ${name}`);
      await KEY_EVENTS[name](world, replica);
    }
    const roll = random.next();
    if (roll < 0.5) await world.edit(replica);
    else if (roll < 0.9 || mishaps.length === 0) {
      world.storeOf(replica).deliver(replica.name, random.pick([0, 0.7, 1, 1]));
      await world.sync(replica, random.chance(0.1) ? { pull: true } : {});
    } else {
      const name = random.pick(mishaps);
      world.trace.push(`${replica.name}: ${name}`);
      await MISHAPS[name](world, replica);
    }
  }

  world.trace.push("calm");
  const inTeam = replicas.some((replica) => replica.inTeam);
  for (const replica of replicas) takeOutSecrets(Object.assign(replica, { inTeam }));
  const store = Object.assign(world.storeOf(replicas[0]), { late: true, failureRate: 0 });
  world.killRate = 0;
  if (world.isEncrypted) await agreeOnKey(world);
  await settle(world);
  // Someone who has nothing shows that the remote alone holds it all.
  Object.assign(world.add(), { inTeam });
  let problems = await settle(world);
  // Only `--repair` stops the wait for a commit that no machine has any more.
  const mayBeGone = mishaps.includes(".state/ is deleted") || mishaps.includes("a text is purged");
  if (problems.length > 0 && mayBeGone) problems = await settle(world, { repair: true });
  assert.deepEqual(problems, [], "problems remain");
  world.trace.push("scenes");
  await playScenes(world, () => settle(world));

  for (const replica of replicas) assert.deepEqual(replica.texts(), replicas[0].texts(), `${replica.name} differs`);
  const places = [store.contents(), ...replicas.map(everythingIn)];
  const purged = replicas[0].state.purges.map(({ id }) => world.purged.get(id));
  for (const text of [SECRET, ...purged]) {
    const index = places.findIndex((place) => place.includes(text));
    assert(index < 0, `${text} is still in ${replicas[index - 1]?.name ?? "the remote"}`);
  }
  for (const leak of [...world.own.leaks, ...world.team.leaks]) assert.fail(leak);
  for (const text of world.unpublished) assert(!world.team.contents().includes(text), `${text} was published`);
  return world.model.check(replicas[0].entries());
}
