// What only a git remote has to show: its round trips, its size, and a whole team that pushes at once.
import { statSync } from "node:fs";
import { join } from "node:path";
import { Folder, REPO } from "../../test/support/sandbox.ts";
import { SIGNED_IN, startGitHost } from "../../test/support/servers/git.ts";
import { bytesUnder, filesUnder } from "../../test/sync/machines.ts";
import { prose } from "./prose.ts";
import type { Context } from "./suite.ts";

type Host = Awaited<ReturnType<typeof startGitHost>>;

const sizeOf = (dir: string) => filesUnder(dir).reduce((sum, path) => sum + statSync(path).size, 0);

/** With the team's remote and one's own both on the host. A 401 is part of signing in, and is counted apart. */
async function roundTrips(host: Host, { box, report }: Context) {
  const [own, team] = [host.remote().url, host.remote().url];
  const shop = box.machine("ana", "git", { ...SIGNED_IN, CPR_REMOTE: own }).project({}, { remote: team });
  for (const flags of [[], ["--private"], ["--user"]]) await shop.cpr("remember", ...flags, "Prices are whole cents");
  await shop.cpr("sync");
  const sync = async () => {
    host.requests = [];
    await shop.cpr("sync");
    const challenges = host.requests.filter((request) => request.endsWith(" 401")).length;
    return { served: host.requests.length - challenges, challenges };
  };
  const stored = () => [own, team].flatMap((url) => Object.entries(bytesUnder(host.dirOf(url))).map(String));

  const before = new Set(stored());
  const quiet = await sync();
  const written = stored().filter((file) => !before.has(file)).length;
  report({ name: "  No change, for each remote", value: quiet.served / 2, unit: "requests", atMost: 1 });
  report({ name: "    and answered with 401", value: quiet.challenges / 2, unit: "requests" });
  report({ name: "  No change, written on the host", value: written, unit: "files", atMost: 0 });
  await shop.cpr("remember", "Tax is per line");
  const edit = await sync();
  report({ name: "  One edit, to its remote", value: edit.served - quiet.served / 2, unit: "requests", atMost: 3 });
  report({ name: "    and answered with 401", value: edit.challenges - quiet.challenges / 2, unit: "requests" });
}

/** The same edits go to both. The folder counts as the bytes of its files, and not the blocks that they take. */
async function packedSize(host: Host, { box, report }: Context) {
  const { openProject } = await import(`${REPO}/dist/library.cjs`);
  const [folder, name] = [new Folder(box.path("thousand")).dir, host.create()];
  for (const [machine, remote] of Object.entries({ folder, repository: `git+file://${host.dirOf(name)}` })) {
    const shop = box.machine("ana", machine).project({}, { remote });
    const memory = await openProject(shop.dir, { env: shop.machine.env });
    let text = "# Memory\n\n";
    for (let n = 1; n <= 1000; n++) {
      text += `- ${prose(n, 10)}\n`;
      shop.write({ ".cpr/MEMORY.md": text });
      await memory.sync();
    }
  }
  if (host.git(name, "rev-list", "--count", "--all") !== "1000\n") throw new Error("Not every sync was pushed");
  host.git(name, "gc", "--quiet");
  const packed = sizeOf(join(host.dirOf(name), "objects"));
  const label = `  1,000 syncs, ${Math.round(packed / 1024)} KB after git gc`;
  report({ name: label, value: packed / sizeOf(folder), unit: "× the folder", atMost: 3 });
}

async function crowd(host: Host, { box, report }: Context) {
  const { url } = host.remote();
  const member = (name: string) => box.machine(name, "crowd", SIGNED_IN).project({}, { remote: url });
  const members = Array.from({ length: 20 }, (_, n) => member(`user${n}`));
  for (const [n, each] of members.entries()) await each.cpr("todo", "add", `Task ${n}`);
  host.requests = [];
  await Promise.all(members.map((each) => each.cpr("sync")));
  const pushes = host.requests.filter((request) => request.includes("git-receive-pack")).length;
  const reader = member("reader");
  await reader.cpr("sync");
  const kept = new Set(reader.read(".cpr/TODO.md").match(/Task \d+/g)).size;
  report({ name: `  20 machines push at once, in ${pushes} uploads`, value: 20 - kept, unit: "lost", atMost: 0 });
}

export async function gitCosts(context: Context) {
  const host = await startGitHost();
  try {
    for (const measure of [roundTrips, crowd, packedSize]) await measure(host, context);
  } finally {
    await host.stop();
  }
}
