import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { inParallel } from "../../packages/core/src/base/parallel.ts";
import { loadSummary } from "../../packages/core/src/features/sync/folder/state.ts";
import { prefixOf, Remote as SpaceRemote } from "../../packages/core/src/features/sync/remote/remote.ts";
import { type Encoded, encodeCommit } from "../../packages/core/src/model/commits/codec.ts";
import { hashOf } from "../../packages/core/src/model/commits/hash.ts";
import { makePatch } from "../../packages/core/src/model/commits/patch.ts";
import { REPO, type TestProject } from "../../test/support/sandbox.ts";
import { BACKENDS, type Backend, keysOf, openRemote, type Remote, startBackend } from "../../test/support/servers.ts";
import { Transcript } from "../../test/support/transcript.ts";
import { cpuOverNode } from "../support/cpu.ts";
import { gitCosts } from "../support/git-costs.ts";
import { Link } from "../support/link.ts";
import { prose } from "../support/prose.ts";
import type { Context, Suite } from "../support/suite.ts";
import { milliseconds } from "../support/timing.ts";

/** A git repository in a folder has no requests to count or delay. */
const MEASURED = BACKENDS.filter((name) => name !== "git-file");
const SPACES = 3;
const DELAYED = { delayMs: 30 };
const BRIEFED = {
  ".cpr/MEMORY.md": "# Memory\n",
  ".cpr/TODO.md": "# Tasks\n\n- [ ] Ship the cart\n",
  ".cpr/private/MEMORY.md": "# Memory\n\n- Staging is on port 8443\n",
  "../home/cpr/user/PROFILE.md": "# Profile\n\n- Prefers short answers\n",
};

type Files = Record<string, string>;

function logs(count: number): Files {
  const log = (n: number) => [`.cpr/vault/archive/${n % 100}/log-${n}.md`, `# Log ${n}\n\n- ${prose(n, 300)}\n`];
  return Object.fromEntries(Array.from({ length: count }, (_, n) => log(n)));
}

async function stored(remote: Remote) {
  const storage = await openRemote(remote);
  const sizes = new Map<string, number>();
  await inParallel(await keysOf(storage), async (key) => void sizes.set(key, (await storage.get(key))?.length ?? 0));
  await storage.close();
  return sizes;
}

/** Puts on the remote what that many syncs would, each after a line was typed into MEMORY.md. */
async function addSyncs(writer: TestProject, remote: Remote, count: number) {
  const [head] = loadSummary(writer.path(".cpr/.state/sync/shared")).heads;
  const by = { author: "ana", machine: "writer", time: new Date().toISOString() };
  const commits: Encoded[] = [];
  let before = writer.read(".cpr/MEMORY.md");
  for (let n = 1; n <= count; n++) {
    const after = `${before}- Edit ${n}: ${prose(n, 10)}\n`;
    const changes = [{ path: "MEMORY.md", hash: hashOf(after), from: hashOf(before), patch: makePatch(before, after) }];
    const parents = [commits.at(-1)?.id ?? head];
    commits.push(encodeCommit({ ...by, nonce: hashOf(after).slice(16), kind: "edit", parents, changes, retired: [] }));
    before = after;
  }
  const storage = await openRemote(remote);
  const space = new SpaceRemote(storage, prefixOf("shared", "shop", false), "", undefined);
  await space.batch(() => inParallel(commits, ({ id, bytes }) => space.putCommit(id, bytes)));
  await space.mark("head", commits.at(-1).id);
  await space.unmark("head", head);
  await storage.close();
}

let edits = 0;

async function oneEdit(link: Link, project: TestProject) {
  await project.cpr("remember", prose(++edits, 5));
  return link.sync(project);
}

/** The two writers are made once. On each later backend they upload the history that they have. */
async function largeStore(backend: Backend, files: Files, isFirst: boolean, { box, report }: Context) {
  const small = await Link.to(backend.remote(), box);
  const few = small.project("few", isFirst ? { ...BRIEFED, ...logs(100) } : {});
  await small.sync(few);
  const usual = await oneEdit(small, few);
  await small.proxy?.stop();

  const remote = backend.remote();
  const link = await Link.to(remote, box);
  const writer = link.project("writer", isFirst ? { ...BRIEFED, ...files } : {});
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
  let pulling = true;
  const [briefed, first] = await Promise.all([
    milliseconds(async () => {
      while (pulling && !Object.keys(BRIEFED).every((path) => reader.exists(path))) await sleep(20);
    }),
    link.sync(reader, DELAYED).finally(() => {
      pulling = false;
    }),
  ]);
  const differs = (path: string) => reader.read(path) !== (files[path] ?? writer.read(path));
  if (Object.keys({ ...BRIEFED, ...files }).some(differs)) throw new Error("The pull differs");
  report({ name: "  First pull, 30 ms delay", value: first.seconds, unit: "s", atMost: 30 });
  // Git fetches all that it lacks in one pack, so nothing can come ahead of that.
  const atMost = remote.url.startsWith("git+") ? undefined : 1.5;
  report({ name: "    until L1 and L2 of all spaces are there", value: briefed / 1000, unit: "s", atMost });
  if (isFirst) await everydayCosts(link, writer, reader, report);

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

/** They hardly depend on the backend. */
async function everydayCosts(link: Link, writer: TestProject, reader: TestProject, report: Context["report"]) {
  const atStart = () => link.sync(reader, { args: ["--news"] });
  const costs: [string, () => Promise<{ cpu: number }>, between?: () => unknown][] = [
    ["no change", () => link.sync(writer)],
    ["one edit", () => oneEdit(link, writer)],
    ["a start's pull of one edit", atStart, () => oneEdit(link, writer)],
    ["a start's pull of nothing", atStart],
  ];
  for (const [name, work, between] of costs) {
    const value = await cpuOverNode(async () => (await work()).cpu, { rounds: 3, between });
    report({ name: `  CPU time, ${name}`, value, unit: "× node" });
  }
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
    const { backends = MEASURED, box, scale } = context;
    const unknown = backends.find((name) => !MEASURED.some((known) => known === name));
    if (unknown) throw new Error(`${unknown} is not a backend (${MEASURED.join(", ")})`);
    const files = logs(10_000 * scale);
    let isFirst = true;
    for (const name of MEASURED.filter((each) => backends.includes(each))) {
      const backend = await startBackend(name);
      if (!backend) {
        context.skip(`${name} cannot run on this machine`);
        continue;
      }
      try {
        context.report({ name, value: 10_000 * scale, unit: "files" });
        await largeStore(backend, files, isFirst, context);
        // Every backend stores the same keys and bytes.
        if (scale === 1 && isFirst) await longSession(backend, context);
        if (scale === 1 && name === "git-http") await gitCosts(context);
        isFirst = false;
      } finally {
        await backend.stop();
        rmSync(box.path("ana-reader"), { recursive: true, force: true });
      }
    }
  },
};

export default suite;
