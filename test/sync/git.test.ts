import { chmodSync, existsSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { claude, clientTest } from "../support/client/client.ts";
import { PASSWORD, SIGNED_IN } from "../support/servers/git.ts";
import { clone, online, REF, textIn, useProjects } from "./clones.ts";
import { bytesUnder, filesUnder, syncInTurn } from "./machines.ts";

const project = useProjects();

/** A project whose origin has the team's memory, with one fact. */
async function team(address = "git") {
  const made = await project();
  await made.ana.cpr("remember", "Prices are whole cents");
  await made.ana.cpr("remote", "set", address, "--team", "--yes");
  await made.publish();
  const join = async (machine, url = made.url, ...flags: string[]) => {
    const member = await clone(machine, url, ...flags);
    await member.cpr("init", "--yes");
    return member;
  };
  return { ...made, join };
}

const caches = ({ machine: { home } }) =>
  readdirSync(home.path("cpr/state/git")).map((name) => home.path("cpr/state/git", name));

clientTest("from a clone to a teammate's first brief is `cpr init`", async () => {
  const { box, join } = await team();
  const bo = await join(box.machine("bo", "laptop", SIGNED_IN));
  const { turns } = await claude(bo, "Hello", { replies: [{ text: "Hello." }] });
  expect(turns[0].text).toMatch(/Prices are whole cents.*ana/);
  await bo.idle();
});

test("each teammate syncs through the address and the settings that they cloned with", async () => {
  const { host, box, name, url, dir, ana, join, withSsh } = await team();
  expect(JSON.parse(ana.read(".cprrc")).remote).toBe("git");
  const header = `http.extraHeader=Authorization: Basic ${btoa(`ci:${PASSWORD}`)}`;
  const others = [
    await join(withSsh("bo"), `git@work:${name}`, "--origin=upstream"),
    await join(box.machine("cy"), dir),
    await join(box.machine("di"), url, "--config", header),
    await join(box.machine("ed"), url.replace("//", `//ed:${PASSWORD}@`)),
  ];
  for (const member of others) await member.cpr("todo", "add", `Task of ${member.machine.dir.split("/").at(-1)}`);
  await syncInTurn(...others, ana);
  expect(ana.read(".cpr/TODO.md").match(/Task of \w+/g)).toHaveLength(4);
  for (const member of others) expect(member.read(".cpr/MEMORY.md")).toContain("Prices are whole cents");
  expect(host.git(name, "for-each-ref", "--format=%(refname)")).toBe(`${REF}\nrefs/heads/main\n`);
  expect(host.git(name, "log", "--format=%an %ae %cn", REF)).not.toMatch(/ana|example/);
  host.git(name, "fsck", "--strict");
});

test("the short ssh form, git+ssh, git+https and git+file name another repository", async () => {
  const { host, withSsh } = await project();
  const machine = withSsh("bo", SIGNED_IN);
  const forms = [
    "git@work:",
    "git+ssh://git@work:2222/",
    "git+https://git.example.test/",
    `git+file://${host.box.dir}/`,
  ];
  for (const [index, form] of forms.entries()) {
    const [name, bo] = [host.create(), machine.project({}, {}, `shop-${index}`)];
    await bo.cpr("remember", "Prices are whole cents");
    await bo.cpr("remote", "set", form + name, "--team", "--yes");
    expect(JSON.parse(bo.read(".cprrc")).remote).toBe(form + name);
    expect(textIn(host.dirOf(name))).toContain("Prices are whole cents");
  }
  expect(machine.read("../ssh.log")).toMatch(/git@work git-receive-pack 'acme.*-p 2222 git@work git-\S+ '\/acme/s);
  expect(machine.home.exists("cpr/config.json") && machine.home.read("cpr/config.json")).not.toMatch(/git/);
});

test("a repository of one's own takes all three spaces, also with SHA-256 ids", async () => {
  const { host, box, ana } = await project();
  const name = host.create("--object-format=sha256");
  const tree = host.git(name, "hash-object", "-t", "tree", "-w", "/dev/null").trim();
  host.git(
    name,
    "branch",
    "main",
    host.git(name, "-c", "user.name=a", "-c", "user.email=a@a", "commit-tree", "-m.", tree).trim(),
  );
  await ana.cpr("remember", "--private", "An okapi");
  await ana.cpr("remember", "--user", "Answer briefly");
  await ana.cpr("remote", "set", `git+${host.urlOf(name)}`);
  const desktop = box.machine("ana", "desktop", { ...SIGNED_IN, CPR_REMOTE: `git+${host.urlOf(name)}` }).project();
  await desktop.cpr("sync");
  expect(await desktop.cpr("resume", "--full")).toMatch(/^(?=.*An okapi)(?=.*Answer briefly)/s);
});

test("a repository of one's own on this machine is closed to other users, and the team's is not", async () => {
  const { host, ana, dir } = await project();
  const own = host.dirOf(host.create());
  for (const each of [own, dir]) chmodSync(`${each}/objects`, 0o755);
  ana.git("remote", "set-url", "origin", dir);
  await ana.cpr("remember", "--private", "An okapi");
  const refused = await ana.run(["sync"], { env: { CPR_REMOTE: `git+file://${dir}` } });
  expect(refused.stderr).toContain("private memory never goes there");
  await ana.cpr("remote", "set", `git+file://${own}`);
  await ana.cpr("remote", "set", "git", "--team", "--yes");
  expect([own, dir].map((each) => statSync(`${each}/objects`).mode & 0o777)).toEqual([0o700, 0o755]);
});

test("the project's repository is untouched, even from a git hook, and none of the user's hooks runs", async () => {
  const { box, ana, dir, join } = await team();
  const bo = await join(box.machine("bo", "laptop", SIGNED_IN));
  await bo.cpr("remember", "Refunds take a day");
  await bo.cpr("sync");
  for (const hook of ["pre-push", "reference-transaction", "pre-auto-gc"]) {
    box.write({ [`hooks/${hook}`]: `#!/bin/sh\ntouch '${box.path("ran")}'\n` });
    chmodSync(box.path("hooks", hook), 0o755);
  }
  const habits = { "core.hooksPath": box.path("hooks"), "push.gpgSign": "true", "push.pushOption": "ci.skip" };
  for (const [key, value] of Object.entries(habits)) ana.git("config", "--global", key, value);
  for (const cache of caches(ana)) rmSync(cache, { recursive: true });
  const before = bytesUnder(ana.path(".git"));
  const env = {
    GIT_DIR: ana.path(".git"),
    GIT_COMMON_DIR: ana.path(".git"),
    GIT_WORK_TREE: ana.dir,
    GIT_INDEX_FILE: ana.path(".git/index"),
    GIT_OBJECT_DIRECTORY: ana.path(".git/objects"),
    GIT_QUARANTINE_PATH: ana.path(".git/objects"),
    GIT_NAMESPACE: "other",
  };
  await ana.cpr("remember", "Tax is per line");
  for (const args of [["sync"], ["purge", "Refunds take", "--yes"]]) {
    expect(await ana.run(args, { env })).toMatchObject({ code: 0 });
  }
  expect(textIn(dir)).toContain("Tax is per line");
  expect(bytesUnder(ana.path(".git"))).toEqual(before);
  expect(box.exists("ran")).toBe(false);
});

test("a sync with no change is one request and writes nothing, and an edit is three", async () => {
  const { host, ana, dir } = await team();
  const served = async () => {
    host.requests = [];
    await ana.cpr("sync");
    return host.requests.filter((request) => !request.endsWith("401"));
  };
  const before = bytesUnder(dir);
  expect(await served()).toEqual(["GET refs 200"]);
  expect(bytesUnder(dir)).toEqual(before);
  await ana.cpr("remember", "Tax is per line");
  expect(await served()).toEqual(["GET refs 200", "GET refs 200", "POST git-receive-pack 200"]);
});

test("a purge starts the ref anew, and leaves the text in no machine's cache", async () => {
  const { host, box, name, ana, dir, join } = await team();
  await ana.cpr("remember", "The codename is Nightjar");
  await ana.cpr("sync");
  const [bo, cy] = [await join(box.machine("bo", "laptop", SIGNED_IN)), await join(box.machine("cy"), dir)];
  await bo.cpr("remember", "Recorded on the train");
  expect(textIn(caches(cy)[0], true)).toContain("Nightjar");
  expect(await ana.run(["purge", "Nightjar", "--yes"])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("A git host may keep the old objects"),
  });
  expect(host.git(name, "rev-list", "--count", REF)).toBe("1\n");
  await syncInTurn(bo, ana);
  await cy.cpr("sync", "--pull");
  expect(host.git(name, "rev-list", "--count", REF)).toBe("2\n");
  expect(textIn(dir)).not.toContain("Nightjar");
  for (const member of [ana, bo, cy]) {
    expect(textIn(caches(member)[0], true)).not.toContain("Nightjar");
    expect(member.read(".cpr/MEMORY.md")).toMatch(/whole cents.*on the train/s);
  }
});

test("a purge after leaving the team deletes this machine's copy of its ref", async () => {
  const { ana } = await team();
  const [cache] = caches(ana);
  await ana.cpr("remote", "unset", "--team");
  expect(textIn(cache, true)).toContain("whole cents");
  await ana.cpr("purge", "whole cents", "--yes");
  expect(existsSync(cache)).toBe(false);
});

test("a host that refuses a rewrite leaves the purge undone until it allows one", async () => {
  const { host, name, ana, dir } = await team("git?ref=refs/heads/memory");
  host.git(name, "config", "receive.denyNonFastForwards", "true");
  expect(await ana.run(["purge", "whole cents", "--yes"])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/may still hold older shared history.*allow.*forced/s),
  });
  host.git(name, "config", "receive.denyNonFastForwards", "false");
  await ana.cpr("sync");
  host.git(name, "update-ref", REF, "refs/heads/memory");
  expect(textIn(dir)).not.toContain("whole cents");
});

test("a host that takes only branches is named, with the way out", async () => {
  const { host, name, ana } = await project();
  host.git(name, "config", "receive.hideRefs", "refs/cpr");
  await ana.cpr("remember", "Prices are whole cents");
  expect(await ana.run(["remote", "set", "git", "--team", "--yes"])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/refused the push to refs\/cpr\/memory.*\?ref=refs\/heads\/cpr-memory.*hidden ref/),
  });
  await ana.cpr("remote", "set", "git?ref=refs/heads/cpr-memory", "--team", "--yes");
  expect(host.git(name, "ls-tree", "--name-only", "cpr-memory")).toContain("+team+heads");
});

test("a ref that the host lost is filled again, and a damaged cache is fetched again", async () => {
  const { host, name, ana, dir } = await team();
  host.git(name, "update-ref", "-d", REF);
  await ana.cpr("sync");
  expect(textIn(dir)).toContain("Prices are whole cents");
  const damages = {
    "emptied objects": (cache) => {
      for (const path of filesUnder(`${cache}/objects`)) {
        rmSync(path);
        writeFileSync(path, "");
      }
    },
    "a zeroed ref": (cache) => writeFileSync(`${cache}/refs/cpr/tip`, "\0".repeat(41)),
    "a lost folder": (cache) => rmSync(`${cache}/objects`, { recursive: true }),
  };
  for (const [what, damage] of Object.entries(damages)) {
    damage(caches(ana)[0]);
    await ana.cpr("remember", `Synced after ${what}`);
    await ana.cpr("sync");
    expect(textIn(dir)).toContain(`Synced after ${what}`);
  }
});

test("a reader without the right to push pulls, and `doctor` says so", async () => {
  const { host, name, ana } = await team();
  const sync = async () => (await ana.run(["doctor"])).stdout.match(/^\w+ +sync.*/gm).join("\n");
  expect(await sync()).toMatch(/^ok/);
  host.readOnly.add(name);
  await ana.cpr("sync", "--pull");
  expect(await sync()).toMatch(/^warning.*can be read but not written/);
  await online(ana, "remote", "remove", "origin");
  expect(await sync()).toMatch(/^error.*this clone has no origin/);
});
