import { rmSync } from "node:fs";
import { inParallel } from "../../packages/core/src/base/parallel.ts";
import { loadState } from "../../packages/core/src/features/sync/folder/state.ts";
import { Committer } from "../../packages/core/src/features/sync/history/committer.ts";
import { Contents } from "../../packages/core/src/features/sync/history/contents.ts";
import { History } from "../../packages/core/src/features/sync/history/history.ts";
import { CommitStore } from "../../packages/core/src/features/sync/history/store.ts";
import { prefixOf, Remote as SpaceRemote } from "../../packages/core/src/features/sync/remote/remote.ts";
import { SchemaRegistry } from "../../packages/core/src/model/documents/registry.ts";
import { REPO, type TestProject } from "../../test/support/sandbox.ts";
import { BACKENDS, type Backend, keysOf, openRemote, type Remote, startBackend } from "../../test/support/servers.ts";
import { Transcript } from "../../test/support/transcript.ts";
import { Link } from "../support/link.ts";
import { prose } from "../support/prose.ts";
import type { Context, Suite } from "../support/suite.ts";

const SPACES = 3;
const DELAYED = { delayMs: 30 };

function logs(count: number) {
  const log = (n: number) => [`.cpr/vault/archive/${n % 100}/log-${n}.md`, `# Log ${n}\n\n- ${prose(n, 300)}\n`];
  return { ".cpr/MEMORY.md": "# Memory\n", ...Object.fromEntries(Array.from({ length: count }, (_, n) => log(n))) };
}

async function stored(remote: Remote) {
  const storage = await openRemote(remote);
  const sizes = new Map<string, number>();
  await inParallel(await keysOf(storage), async (key) => void sizes.set(key, (await storage.get(key))?.length ?? 0));
  await storage.close();
  return sizes;
}

/** Puts on the remote what that many syncs of one edit each would, without scanning the folder each time. */
async function addSyncs(writer: TestProject, remote: Remote, count: number) {
  const dir = writer.path(".cpr/.state/sync/shared");
  const store = new CommitStore(dir, true);
  const identity = { author: "ana", machine: "writer" };
  const ids = [loadState(dir).heads[0]];
  let history = new History(store);
  for (let n = 1; n <= count; n++) {
    // A history keeps each tree that it has worked out.
    if (n % 50 === 0) history = new History(store);
    const contents = new Contents(history, dir);
    const committer = new Committer(history, contents, new SchemaRegistry(), identity, () => new Date());
    const tree = new Map(history.treeOf(ids.at(-1)));
    tree.set("MEMORY.md", contents.put(`${contents.get(tree.get("MEMORY.md"))}- Edit ${n}: ${prose(n, 10)}\n`));
    ids.push(await committer.commit("edit", ids.slice(-1), tree));
  }
  const storage = await openRemote(remote);
  const space = new SpaceRemote(storage, prefixOf("shared", "shop", false), "", undefined);
  await inParallel(ids.slice(1), (id) => space.putCommit(id, history.bytes(id)));
  await space.mark("head", ids.at(-1));
  await space.unmark("head", ids[0]);
  await storage.close();
}

async function oneEdit(link: Link, project: TestProject) {
  await project.cpr("remember", "Prices are whole cents");
  return link.sync(project);
}

async function largeStore(backend: Backend, { box, scale, report }: Context) {
  const small = await Link.to(backend.remote(), box);
  const few = small.project("few", logs(100));
  await small.sync(few);
  const usual = await oneEdit(small, few);
  await small.proxy?.stop();

  const remote = backend.remote();
  const link = await Link.to(remote, box);
  const files = logs(10_000 * scale);
  const writer = link.project("writer", files);
  await link.sync(writer);
  const before = await stored(remote);
  const { requests } = await link.sync(writer);
  const written = [...(await stored(remote))].filter(([key, size]) => before.get(key) !== size).length;
  report({ name: "  No change, for each space", value: requests / SPACES, unit: "requests", atMost: 2 });
  report({ name: "  No change, written", value: written, unit: "objects", atMost: 0 });

  const edit = await oneEdit(link, writer);
  report({ name: "  One edit, against 100 files", value: edit.requests, unit: "requests", atMost: usual.requests });
  report({
    name: `  One edit, ${edit.bytes} bytes, over 100 files`,
    value: edit.bytes / usual.bytes,
    unit: "×",
    atMost: 1.05,
  });

  const reader = link.project("reader");
  const first = await link.sync(reader, DELAYED);
  if (Object.keys(files).some((path) => reader.read(path) !== writer.read(path))) throw new Error("The pull differs");
  report({ name: "  First pull, 30 ms delay", value: first.seconds, unit: "s", atMost: 30 });

  await addSyncs(writer, remote, 1000);
  const { seconds } = await link.sync(reader, DELAYED);
  if (!reader.read(".cpr/MEMORY.md").includes("Edit 1000:")) throw new Error("The reader did not catch up");
  report({ name: "  Catching up on 1,000 syncs, 30 ms delay", value: seconds, unit: "s", atMost: 10 });

  if (!link.proxy) return;
  link.proxy.silent = true;
  const silent = await link.sync(reader, { exit: 1 });
  await link.proxy.stop();
  const refused = await link.sync(reader, { exit: 1 });
  report({ name: "  Failing on a silent remote", value: silent.seconds, unit: "s", atMost: 10 });
  report({ name: "  Failing on a refused port", value: refused.seconds, unit: "s", atMost: 10 });
}

/** Each turn is captured and then synced. The text is the prompts and replies. */
async function longSession(backend: Backend, { box, report }: Context) {
  const remote = backend.remote();
  const shop = box.machine("ana", "talker", { ...remote.env, CPR_REMOTE: remote.url }).project();
  const { openProject } = await import(`${REPO}/dist/library.cjs`);
  const memory = await openProject(shop.dir, { env: shop.machine.env });
  const transcript = new Transcript();
  let text = 0;
  for (let turn = 1; turn <= 500; turn++) {
    const [prompt, reply] = [prose(turn, 25), prose(-turn, 120)];
    text += prompt.length + reply.length;
    await shop.cpr(
      "capture",
      transcript
        .prompt(prompt)
        .edit(`src/file${turn % 40}.ts`)
        .reply(reply)
        .save(shop),
    );
    await memory.sync();
  }
  const bytes = [...(await stored(remote))].reduce((sum, [key, size]) => sum + key.length + size, 0);
  report({ name: "  500 turns, each synced, on the remote", value: bytes / text, unit: "× its text", atMost: 10 });
}

const suite: Suite = {
  scales: true,
  async run(context) {
    for (const name of BACKENDS) {
      const backend = await startBackend(name);
      if (!backend) {
        context.skip(`${name} cannot run on this machine`);
        continue;
      }
      try {
        context.report({ name, value: 10_000 * context.scale, unit: "files" });
        await largeStore(backend, context);
        if (context.scale === 1) await longSession(backend, context);
      } finally {
        await backend.stop();
        for (const machine of ["few", "writer", "reader", "talker"])
          rmSync(context.box.path(`ana-${machine}`), { recursive: true, force: true });
      }
    }
  },
};

export default suite;
