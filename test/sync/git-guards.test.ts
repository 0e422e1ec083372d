import { chmodSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { PASSWORD, SIGNED_IN } from "../support/servers/git.ts";
import { clone, online, textIn, useProjects } from "./clones.ts";
import { bytesUnder } from "./machines.ts";

const project = useProjects();

const refused = (why: RegExp) => ({ code: 1, stderr: expect.stringMatching(why) });
const PUBLIC = refused(/anyone can read it without signing in.*cpr key set/);
const ORIGIN = refused(/a project's own repository, and private memory never goes there/);

test("a public repository is refused until there is a key, whatever credentials the user has", async () => {
  const { host, box, name, url, dir, ana, withSsh } = await project();
  host.open.add(name);
  const before = bytesUnder(dir);
  const bo = await clone(withSsh("bo"), `git@work:${name}`);
  await bo.cpr("init", "--yes");
  for (const member of [ana, bo]) {
    await member.cpr("remember", "Prices are whole cents");
    expect(await member.run(["remote", "set", "git", "--team", "--yes"])).toMatchObject(PUBLIC);
    expect(member.read(".cprrc")).not.toContain("remote");
  }
  const cy = box
    .machine("cy", "laptop", SIGNED_IN)
    .project({ ".cpr/MEMORY.md": "- A fact\n" }, { remote: `git+${url}` });
  expect(await cy.run(["sync"])).toMatchObject(PUBLIC);
  expect(await cy.run(["doctor"])).toMatchObject({ code: 1, stdout: PUBLIC.stderr });
  expect(bytesUnder(dir)).toEqual(before);

  expect(await ana.run(["key", "set", "--team"], { input: await ana.cpr("key", "new") })).toMatchObject({ code: 0 });
  await ana.cpr("remote", "set", "git", "--team", "--yes");
  const withKey = ["remote", "set", "git?ref=refs/cpr/bo", "--team", "--key", "--yes"];
  expect(await bo.run(withKey, { input: await bo.cpr("key", "new") })).toMatchObject({ code: 0 });
  expect(textIn(dir, true)).toMatch(/^(?!.*whole cents).*"key":"\w+"/s);
});

test("a repository that becomes public gets nothing more in plain, not even while it is being encrypted", async () => {
  const { host, name, dir, ana } = await project();
  await ana.cpr("remember", "Prices are whole cents");
  await ana.cpr("remote", "set", "git", "--team", "--yes");
  host.open.add(name);
  await ana.cpr("remember", "The codename is Nightjar");
  expect(await ana.run(["sync"])).toMatchObject(PUBLIC);
  expect(await ana.run(["key", "set", "--team"], { input: await ana.cpr("key", "new") })).toMatchObject({ code: 0 });
  expect(textIn(dir)).not.toContain("whole cents");
  expect(textIn(dir, true)).not.toContain("Nightjar");
  expect((await ana.json("sync", "--dry-run")).clean).toBe(true);
});

test("nothing goes out in plain while the host does not say whether it is public", async () => {
  const { host, name, dir, ana } = await project();
  await ana.cpr("remote", "set", "git", "--team", "--yes");
  host.busy.add(name);
  ana.git("config", "http.extraHeader", `Authorization: Basic ${btoa(`ana:${PASSWORD}`)}`);
  await ana.cpr("remember", "The codename is Nightjar");
  expect(await ana.run(["sync"])).toMatchObject(refused(/not known whether anyone can read it.*429/));
  expect(textIn(dir, true)).not.toContain("Nightjar");
});

test("a private repository is not taken for public because of a header, a rewrite or a .netrc", async () => {
  const { box, url, dir } = await project();
  const bo = box.machine("bo").project({ ".cpr/MEMORY.md": "- A fact\n" }, { remote: `git+${url}` });
  bo.machine.home.write({ ".netrc": `machine 127.0.0.1 login bo password ${PASSWORD}\n` });
  bo.git("config", "--global", "http.extraHeader", `Authorization: Basic ${btoa(`bo:${PASSWORD}`)}`);
  bo.git("config", "--global", `url.${url.replace("//", `//bo:${PASSWORD}@`)}.insteadOf`, url);
  await bo.cpr("sync");
  expect(textIn(dir)).toContain("A fact");
});

test("private memory does not go to the project's origin, however that is spelled", async () => {
  const { host, name, url, dir, ana, publish, withSsh } = await project();
  const bo = await clone(withSsh("bo", SIGNED_IN), url);
  await bo.cpr("init", "--yes");
  await bo.cpr("remember", "--private", "An okapi");
  bo.git("config", "--global", `url.${url}.insteadOf`, "git@short:s");
  symlinkSync(dir, host.box.path("renamed.git"));
  // Bo's clone now knows none of the origin's commits by a ref.
  ana.write({ "README.md": "More\n" });
  await publish();
  const before = bytesUnder(dir);
  const spellings = [
    "git",
    `git+${url}/?ref=refs/cpr/bo`,
    `git+ssh://git@alias:2222/${name.replace(".git", "")}`,
    "git@short:s",
    "git@work:renamed.git",
    `git+file://${dir}`,
    `git+file://${bo.dir}`,
  ];
  for (const address of spellings) {
    expect([address, await bo.run(["remote", "set", address, "--yes"])]).toMatchObject([address, ORIGIN]);
    expect([address, await bo.run(["sync"], { env: { CPR_REMOTE: address } })]).toMatchObject([address, ORIGIN]);
  }
  const elsewhere = bo.machine.project({}, {}, "blog");
  expect(await elsewhere.run(["remote", "set", `git+${url}`, "--yes"])).toMatchObject(ORIGIN);
  expect(bytesUnder(dir)).toEqual(before);
  expect(bo.git("for-each-ref", "refs/cpr")).toBe("");

  const teams = host.create();
  const cy = withSsh("cy").project({}, { remote: `git+${host.urlOf(teams)}` });
  expect(await cy.run(["remote", "set", `git@alias:${teams}?ref=refs/cpr/cy`])).toMatchObject(
    refused(/private memory never goes to the team's/),
  );
});

test("a ref that holds code is never changed", async () => {
  const { box, url, dir } = await project();
  const before = bytesUnder(dir);
  const config = { remote: `git+${url}?ref=refs/heads/main` };
  const bo = box.machine("bo", "laptop", SIGNED_IN).project({ ".cpr/MEMORY.md": "- A fact\n" }, config);
  expect(await bo.run(["sync"])).toMatchObject(refused(/refs\/heads\/main holds something other than cpr's memory/));
  expect(await bo.run(["purge", "A fact", "--yes"])).toMatchObject({ code: 1 });
  expect(bytesUnder(dir)).toEqual(before);
});

test("an address in .cprrc that holds an option or a command is refused before git sees it", async () => {
  const { box, withSsh } = await project();
  const machine = withSsh("bo");
  const addresses = [
    "git+ssh://-oProxyCommand=true/acme/shop",
    "git+ssh://-oProxyCommand%3Dtrue@work/acme/shop",
    "git@work:--upload-pack=true",
    "git@work:acme/$(true)",
    "git+ext://true",
    "git?ref=--upload-pack=true",
  ];
  for (const remote of addresses) {
    const result = await machine.project({}, { remote }).run(["sync"]);
    expect([remote, result]).toMatchObject([remote, refused(/The remote's URL|Unknown kind of remote/)]);
  }
  expect(box.read("ssh.log")).toBe("");
  expect(machine.home.exists("cpr/state/git")).toBe(false);
});

test("nothing asks for a password, and no message shows one", async () => {
  const { box, url, name, ana, withSsh } = await project();
  await ana.cpr("remote", "set", "git", "--team", "--yes");
  box.write({ ask: `#!/bin/sh\ntouch '${box.path("asked")}'\necho ${PASSWORD}\n` });
  chmodSync(box.path("ask"), 0o755);
  const asking = { GIT_ASKPASS: box.path("ask"), SSH_ASKPASS: box.path("ask"), SSH_ASKPASS_REQUIRE: "force" };
  ana.git("config", "--global", "core.askPass", box.path("ask"));
  const env = { ...asking, GIT_CONFIG_COUNT: "0" };
  expect(await ana.hook("SessionStart", { source: "startup" }, { env })).toMatchObject({ code: 0 });
  expect(await ana.run(["sync"], { env })).toMatchObject(refused(/Remote git \(http:.*\): git has no password/));
  await online(ana, "remote", "set-url", "origin", url.replace("//", "//ana:hunter2@"));
  expect(await ana.run(["sync"], { env })).toMatchObject(refused(/^(?!.*hunter2).*git has no password/s));

  const bo = withSsh("bo", asking).project({}, { remote: `git@work:${name}` });
  box.write({
    "bin/ssh": '#!/bin/sh\n"$SSH_ASKPASS"\necho "git@work: Permission denied (publickey)." >&2\nexit 255\n',
  });
  expect(await bo.run(["sync"])).toMatchObject(refused(/load the key with `ssh-add`/));
  expect(box.exists("asked")).toBe(false);
  await ana.idle();
});
