import { describe, expect, test } from "vitest";
import { behindProxy, opened, useBackend } from "../support/backends.ts";
import { BACKENDS, keysOf } from "../support/servers.ts";
import { sandbox } from "../support/setup.ts";
import { Transcript } from "../support/transcript.ts";
import { readable, syncInTurn, teammate } from "./machines.ts";

const shared = (project) => project.snapshot(".cpr", /^(?:\.state|private)\//);

describe.each(BACKENDS)("on %s", (name) => {
  const backend = useBackend(name);
  const team = (...users) => {
    const remote = backend().remote();
    const box = sandbox();
    const env = { ...remote.env, CPR_TEAM_REMOTE: remote.url };
    return { remote, members: users.map((user) => teammate(box, user, "redis://team.invalid", env)) };
  };

  test("eight processes add and sync at once, and every entry is kept", async () => {
    const { members } = team(..."abcdefgh");
    await Promise.all(
      members.map(async (member, index) => {
        for (const round of [1, 2]) {
          await member.cpr("todo", "add", `Task ${index}.${round}`);
          await member.cpr("sync");
        }
      }),
    );
    await syncInTurn(...members);
    for (const member of members) expect(shared(member)).toEqual(shared(members[0]));
    const tasks = members[0].read(".cpr/TODO.md").match(/Task \d\.\d/g);
    expect(tasks.sort()).toEqual(members.flatMap((_, index) => [`Task ${index}.1`, `Task ${index}.2`]));
  });

  test("one machine finishes a task while another edits its notes, and both hold", async () => {
    const [ana, bo] = team("ana", "bo").members;
    await ana.cpr("todo", "add", "Add refunds", "--notes", "Ask finance");
    await syncInTurn(ana, bo);
    await ana.cpr("todo", "done", "Add refunds");
    bo.write({ ".cpr/TODO.md": bo.read(".cpr/TODO.md").replace("Ask finance", "Finance agreed") });
    await syncInTurn(ana, bo, ana);
    expect(ana.read(".cpr/TODO.md")).toMatch(/## Completed\s+- \[x\] Add refunds.*\n.*Finance agreed/);
    expect(shared(bo)).toEqual(shared(ana));
    expect((await ana.json("status")).conflicts).toEqual([]);
  });

  test("the team's remote has no byte of anything private", async () => {
    const { remote, members } = team("ana");
    const [ana] = members;
    await ana.cpr("remember", "Prices are in cents <private>okapi</private>");
    await ana.cpr("remember", "--private", "An okapi in private memory");
    await ana.cpr("remember", "--user", "An okapi in the profile");
    await ana.cpr("scratch", "An okapi on the scratchpad");
    await ana.cpr("capture", new Transcript().prompt("Draw an okapi").compact("An okapi").reply("Done.").save(ana));
    await ana.cpr("sync");
    const storage = await opened(remote);
    const keys = await keysOf(storage);
    const stored = (await Promise.all(keys.map(async (key) => key + readable(await storage.get(key))))).join();
    expect(stored).toContain("Prices are in cents");
    expect(stored).not.toMatch(/okapi|private|scratch|profile/i);
  });

  test.skipIf(name === "folder" || name === "git-file").each(["refuses", "is silent"])(
    "when the remote %s, sync fails with its name, and local work goes on",
    async (how) => {
      const { url, env, proxy } = await behindProxy(backend().remote());
      const ana = sandbox()
        .machine("ana", "laptop", { ...env, CPR_REMOTE: url })
        .project();
      await ana.cpr("sync");
      if (how === "refuses") await proxy.stop();
      else proxy.silent = true;
      await ana.cpr("todo", "add", "Work on the train");
      const { code, stderr } = await ana.run(["sync"]);
      expect([code, stderr]).toEqual([1, expect.stringContaining(`127.0.0.1:${proxy.port}`)]);
      expect(await ana.cpr("resume")).toMatch(/sync failed.*Work on (the )?train/s);
    },
  );
});
