import { cpSync, rmSync } from "node:fs";
import { newPurge } from "../../packages/core/src/model/commits/purge.ts";
import { type Replica, SECRET } from "./replica.ts";
import type { World } from "./world.ts";

const MAX_REPLICAS = 7;
const SECRET_LINE = `- The password is ${SECRET}`;

export function takeOutSecrets(replica: Replica) {
  for (const [path, text] of Object.entries(replica.texts())) {
    if (text.includes(SECRET)) replica.write({ [path]: text.replaceAll(`${SECRET_LINE}\n`, "") });
  }
}

/** A file whose loss costs nothing, because another machine's files have every entry just as it does. */
function spareFile(world: World, replica: Replica, minLines = 0) {
  const elsewhere = world.replicas.flatMap((other) => (other === replica ? [] : other.entries()));
  const own = replica.entries();
  const isSpare = (path: string) =>
    own.every((entry) => entry.path !== path || elsewhere.some(({ text }) => text === entry.text));
  const isLong = (path: string) => replica.read(path).match(/^.+$/gm).length >= minLines;
  return world.random.pick([...new Set(own.map(({ path }) => path))].filter(isSpare).filter(isLong));
}

/** What happens now and then. Each run has a random half of these. */
export const MISHAPS: Record<string, (world: World, replica: Replica) => unknown> = {
  "a secret is typed, or taken out"({ random }, replica) {
    if (JSON.stringify(replica.texts()).includes(SECRET)) return takeOutSecrets(replica);
    const near = random.pick(replica.entries().filter(({ path }) => path === "MEMORY.md" || path === "TODO.md"));
    if (near) replica.editLines(near.path, (lines) => lines.splice(near.from, 0, SECRET_LINE));
  },

  "a file is edited during a sync": (world, replica) => world.sync(replica, {}, true),

  async "a sync is killed just after it brought an entry, which is then deleted"(world, replica) {
    world.storeOf(replica).deliver(replica.name, 1);
    const known = new Set(replica.entries().map(({ name }) => name));
    const brought = () => replica.entries().find(({ name }) => !known.has(name));
    for (let steps = 0; !brought(); steps++) if (await world.sync(replica, {}, false, steps)) return;
    const before = replica.entries();
    const { path, from, to } = brought();
    replica.editLines(path, (lines) => lines.splice(from, to - from));
    world.noteEdit(replica, "delete", before);
  },

  "a file goes missing"(world, replica) {
    const path = spareFile(world, replica);
    if (!path) return;
    world.model.excuseUnsynced("its file went missing");
    world.forget(replica);
    rmSync(replica.path(path));
  },

  async "an editor empties a long file"(world, replica) {
    const before = replica.entries();
    while ((replica.texts()["MEMORY.md"]?.match(/^.+$/gm)?.length ?? 0) < 20)
      await replica.recorder.remember(world.word("item"));
    world.noteEdit(replica, "remember", before);
    await world.sync(replica);
    const other = world.random.pick(world.replicas);
    world.storeOf(other).deliver(other.name, 1);
    await world.sync(other);

    const outcome = await world.sync(replica);
    const path = outcome && !outcome.failure && outcome.state.current && spareFile(world, replica, 20);
    if (!path || !outcome.state.bases.has(path)) return;
    replica.write({ [path]: "\n" });
    await world.sync(replica, {}, false);
    rmSync(replica.path(path));
  },

  async "a file is deleted with cpr rm"(world, replica) {
    const path = world.topics.shift();
    world.topics.push(`topics/${world.word("topic")}.md`);
    const before = replica.entries();
    const outcome = await world.sync(replica, { remove: [path] });
    // It may have been killed half-way, and it deletes what it has just pulled too.
    const everywhere = [before, ...world.replicas.map((each) => each.entries())]
      .flat()
      .filter((each) => each.path === path);
    const isKnown = ({ text }) => before.some((each) => each.text === text);
    const certain =
      outcome && !outcome.failure && everywhere.every((entry) => isKnown(entry) && world.model.isLatest(entry));
    world.model.acted(everywhere, []);
    for (const { name } of everywhere) world.model.removed(name, certain);
  },

  "the folder is copied"(world, replica) {
    if (world.replicas.length === MAX_REPLICAS) return;
    world.model.excuseUnsynced("a folder was copied with it unsynced");
    cpSync(replica.dir, Object.assign(world.add(), { inTeam: replica.inTeam }).dir, { recursive: true });
  },

  "someone new joins": (world, { inTeam }) => world.replicas.length < MAX_REPLICAS && world.join(inTeam),

  ".state/ is deleted"(world, replica) {
    world.model.excuseUnsynced("the only history that had it was deleted", replica);
    world.forget(replica);
    // Without it, what the folder pulled with an old key passes for its own work.
    for (const { leavers } of [world.own, world.team]) for (const leaver of leavers) leaver.excuse(replica);
    rmSync(replica.path(".state"), { recursive: true, force: true });
  },

  "objects are evicted"(world, replica) {
    const { objects } = world.storeOf(replica);
    for (const key of [...objects.keys()].sort()) if (world.random.chance(0.15)) objects.delete(key);
  },

  "the remote is wiped": (world, replica) => world.storeOf(replica).objects.clear(),

  async "a text is purged"(world, replica) {
    const text = world.word("private");
    const before = replica.entries();
    await replica.recorder.remember(`A mistake, ${world.word("item")} ${text}`);
    world.noteEdit(replica, "remember", before);
    for (const { name } of replica.entries().filter((entry) => entry.text.includes(text)))
      world.model.excuse(name, "purged");
    for (const each of [replica, world.random.pick(world.replicas)]) await world.sync(each);
    const purge = newPurge({ texts: [text], paths: [], sessions: [] });
    world.purged.set(purge.id, text);
    await world.sync(replica, { purge });
  },

  "it moves to the team's remote"(world, replica) {
    if (!world.replicas.some(({ inTeam }) => inTeam)) {
      const live = JSON.stringify(world.replicas.map((each) => each.texts()));
      const typed = world.trace.join().match(/Typed item\d{4}/g) ?? [];
      world.unpublished = typed.filter((text) => !live.includes(text) && world.model.isDeleted(text.slice(-8)));
    }
    replica.inTeam = true;
  },
};
