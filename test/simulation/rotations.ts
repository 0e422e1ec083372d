import assert from "node:assert/strict";
import { Leaver } from "./leaver.ts";
import type { Replica } from "./replica.ts";
import type { World } from "./world.ts";

const HELD = /rotation did not carry them over/;

async function rotate(world: World, replica: Replica) {
  const store = world.storeOf(replica);
  const keyring = replica.keyring(store);
  if (!keyring.rotation) {
    const leaver = new Leaver(world, store, keyring.key, replica);
    await keyring.begin();
    store.leavers.push(leaver);
  }
  await keyring.finish();
}

/** Someone who still has their key syncs right afterwards, before the remote has been mended. */
async function leaverWrites(world: World, replica: Replica) {
  const leaver = world.storeOf(replica).leavers.findLast(({ isOut }) => isOut);
  if (!leaver) return;
  await leaver.write();
  const hasOldKey = (each: Replica) => each.keyring(world.storeOf(each)).key === leaver.key;
  const next = world.random.pick(world.replicas.filter(hasOldKey)) ?? replica;
  world.storeOf(next).deliver(next.name, 1);
  await world.sync(next);
}

/** Takes the latest key. If the sync is then held, it deletes what was planted and confirms the rest. */
async function takeKey(world: World, replica: Replica) {
  const store = world.storeOf(replica);
  store.deliver(replica.name, 1);
  await world.command(() => replica.keyring(store).takeLatest());
  const outcome = await world.sync(replica);
  if (!HELD.test(outcome?.failure?.message)) return;
  for (const path of Object.keys(replica.texts())) if (path.includes("planted")) replica.write({ [path]: "\n" });
  await world.sync(replica, { confirm: true });
}

/** What happens on an encrypted remote. Kills, lost replies and late files strike these as they do a sync. */
export const KEY_EVENTS: Record<string, (world: World, replica: Replica) => unknown> = {
  async "the key is rotated"(world, replica) {
    world.storeOf(replica).deliver(replica.name, world.random.pick([0.7, 1, 1]));
    await world.command(() => rotate(world, replica));
    if (world.random.chance(0.6)) await leaverWrites(world, replica);
  },

  async "two rotate the key at once"(world, replica) {
    const store = world.storeOf(replica);
    const isPeer = (other: Replica) =>
      other !== replica && other.inTeam === replica.inTeam && other.keyring(store).key === replica.keyring(store).key;
    const both = [replica, world.random.pick(world.replicas.filter(isPeer)) ?? []].flat();
    await world.command(async () => {
      const results = await Promise.allSettled(both.map((each) => rotate(world, each)));
      for (const result of results) if (result.status === "rejected") throw result.reason;
    });
  },

  "someone who has left writes": leaverWrites,

  "it is given the new key": takeKey,

  async "most are given the new key"(world) {
    for (const replica of world.replicas) if (world.random.chance(0.8)) await takeKey(world, replica);
  },
};

/** Everyone ends with one key. A rival's that nobody uses any more is shut out by one more rotation. */
export async function agreeOnKey(world: World) {
  const { replicas } = world;
  const store = world.storeOf(replicas[0]);
  for (const replica of replicas) {
    store.deliver(replica.name, 1);
    await replica.keyring(store).finish();
  }
  const handOut = async () => {
    const hasIt = (replica: Replica) => Number(replica.keyring(store).key === store.keys.at(-1));
    for (const replica of replicas.toSorted((a, b) => hasIt(b) - hasIt(a))) await takeKey(world, replica);
  };
  await handOut();
  await handOut();
  if ((await replicas[0].keyring(store).open().list()).standing.rivals.length === 0) return;
  await rotate(world, replicas[0]);
  await handOut();
}

/** After a sync that went through: nothing that a leaver wrote has come in under a key that they do not have. */
export function checkNothingPlanted(world: World, replica: Replica) {
  const store = world.storeOf(replica);
  const { key } = replica.keyring(store);
  const words = store.leavers.flatMap((leaver) => (store.follows(key, leaver.key) ? leaver.words : []));
  const texts = words.length > 0 ? Object.values(replica.texts()).join() : "";
  for (const word of words) assert(!texts.includes(word), `${word}, by someone who had left, reached ${replica.name}`);
}
