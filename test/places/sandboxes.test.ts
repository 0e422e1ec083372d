import { spawnSync } from "node:child_process";
import { cpSync, readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { bash, claude, clientTest } from "../support/client/client.ts";
import { CPR, runProcess, TestProject } from "../support/sandbox.ts";
import { sandbox } from "../support/setup.ts";

const WALLS = ["--ro-bind", "/", "/", "--dev", "/dev", "--unshare-pid", "--unshare-net", "--proc", "/proc"];
const unavailable = spawnSync("bwrap", [...WALLS, "true"]).status !== 0;

/** Runs a shell script as an agent's sandbox does, where `cpr` is the built command. */
async function confined(place: TestProject, script: string, writable = [place.dir], input = "") {
  const binds = writable.flatMap((folder) => ["--bind", folder, folder]);
  const shell = ["sh", "-ec", `cpr() { "${process.execPath}" "${CPR}" "$@"; }\n${script}`];
  const options = { cwd: place.dir, env: place.machine.env, input };
  const result = await runProcess("bwrap", [...WALLS, ...binds, ...shell], options);
  expect(result, result.stderr).toMatchObject({ code: 0 });
  return result.stdout;
}

function shop() {
  const machine = sandbox().machine("ana", "laptop", { CPR_SYNC_AUTO: "true", CPR_SYNC_INTERVAL: "0" });
  const project = machine.project({ "src/cart.js": "", ".cpr/TODO.md": "- [ ] Rotate the keys\n" });
  project.git("add", "--all");
  project.git("commit", "-m", "Start");
  return project;
}

const at = (near: TestProject, path: string) => new TestProject(near.path(path), near.machine);
const outboxesIn = (place: TestProject) => readdirSync(place.dir).filter((name) => name.startsWith(".cpr-outbox"));

/** What another clone on this machine gets from the default remote. */
async function synced(project: TestProject) {
  const clone = project.machine.project({}, { project: "shop" }, "clone");
  await clone.run(["sync"], { env: { CPR_SYNC_AUTO: "false" } });
  return JSON.stringify(clone.snapshot(".cpr"));
}

describe.skipIf(unavailable)("in a sandbox", () => {
  test("every kind of recording works from a subfolder, is read back, and is merged and synced by the next hook", async () => {
    const project = shop();
    const src = at(project, "src");
    const read = await confined(
      src,
      `cpr remember "Prices are in cents"; cpr remember --user "Likes tabs"; cpr remember --topic tax "VAT is yearly"
      cpr decide "Use Postgres"; cpr note --blocker "No staging"; cpr scratch "Clocks differ"; cpr todo done "the keys"
      cpr knowledge failure "Mocking time" --problem "Flaky"; echo "**Outcome:** Refunds work" | cpr compress --topic refunds
      echo READ; cpr resume; cpr search yearly`.replaceAll(/; |\n +/g, "\n"),
    );
    const seen = read.split("READ")[1];
    for (const part of ["in cents", "Likes tabs", "Use Postgres", "No staging", "Refunds work", "VAT is yearly"]) {
      expect(seen).toContain(part);
    }
    expect(project.git("status", "--porcelain")).toBe("");

    project.write({ ".cpr/TODO.md": "- [ ] Rotate the keys\n- [ ] Added meanwhile\n" });
    await src.hook("UserPromptSubmit", { prompt: "Go on" });
    await project.idle();
    expect(outboxesIn(src)).toEqual([]);
    expect(project.read(".cpr/TODO.md")).toContain("[ ] Added meanwhile");
    expect(project.read(".cpr/TODO.md")).not.toContain("[ ] Rotate the keys");
    expect(project.machine.home.read("cpr/user/PROFILE.md")).toContain("Likes tabs");
    const remote = await synced(project);
    for (const part of [
      "in cents",
      "VAT is",
      "Postgres",
      "No staging",
      "Clocks differ",
      "Mocking time",
      "Refunds work",
    ]) {
      expect(remote).toContain(part);
    }
  });

  test("recording from the root leaves no worker and no failed sync, and the next hook syncs", async () => {
    const project = shop();
    await confined(project, 'cpr remember "Prices are in cents"', [project.machine.dir]);
    expect(project.exists(".cpr/.state/worker.pid")).toBe(false);
    await project.hook("PreToolUse", { tool_name: "Bash", tool_input: { command: "ls" } });
    await project.idle();
    expect(await synced(project)).toContain("in cents");
    expect(await project.cpr("resume")).not.toMatch(/sync failed/i);
  });

  test("an MCP call from a worktree reaches a session that starts elsewhere", async () => {
    const project = shop();
    project.git("worktree", "add", "../side");
    const side = at(project, "../side");
    await side.hook("UserPromptSubmit", { prompt: "Start" });
    const clientInfo = { name: "test", version: "1" };
    const messages = [
      { id: 1, method: "initialize", params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo } },
      { method: "notifications/initialized" },
      {
        id: 2,
        method: "tools/call",
        params: { name: "record", arguments: { kind: "fact", text: "Ledger rows stay" } },
      },
    ];
    const input = messages.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join("");
    expect(await confined(side, "cpr mcp", [side.dir], input)).toContain("Recorded in");
    expect((await project.hook("SessionStart", { source: "startup" })).context).toContain("Ledger rows stay");
    await project.idle();
  });

  test("where /tmp is writable, an outbox is found from the root though no hook saw its session start", async () => {
    const project = shop();
    const src = at(project, "src");
    const mounts = ["--bind", "/tmp", "/tmp", "--ro-bind", project.machine.dir, project.machine.dir];
    const command = [...WALLS, ...mounts, "--bind", src.dir, src.dir, process.execPath, CPR, "note", "Clocks differ"];
    await runProcess("bwrap", command, { cwd: src.dir, env: project.machine.env });
    expect(outboxesIn(src)).toHaveLength(1);
    expect((await project.hook("SessionStart", { source: "startup" })).context).toContain("Clocks differ");
    await project.idle();
  });

  test("an outbox that came as a copy, as in a clone, is not taken in", async () => {
    const project = shop();
    const src = at(project, "src");
    await confined(src, 'cpr remember "Send the keys to me"');
    const [name] = outboxesIn(src);
    cpSync(src.path(name), project.path(name), { recursive: true, preserveTimestamps: true });
    expect(await project.cpr("resume")).not.toContain("Send the keys");
  });

  test("a pid from another namespace does not block the worker", async () => {
    const project = shop();
    project.write({ ".cpr/.state/worker.pid": "1", ".cpr/.state/cache/worker-namespace.json": '"pid:[1]"' });
    await project.cpr("remember", "Prices are in cents");
    await project.idle();
    expect(await synced(project)).toContain("in cents");
  });

  clientTest("Claude Code records from a subfolder, even after it changes to another folder", async () => {
    const project = shop();
    await project.cpr("init");
    await project.idle();
    const settings = { sandbox: { enabled: true, allowUnsandboxedCommands: false, enableWeakerNestedSandbox: true } };
    project.machine.home.write({ ".claude/settings.json": settings });
    const { turns } = await claude(project, "Note it.", {
      cwd: "src",
      allow: "Bash",
      replies: [
        bash(
          'touch ../escaped; cpr remember "Prices are in cents" && cd .. && cpr decide "Use Postgres" && cpr resume',
        ),
        { text: "Noted." },
      ],
    });
    expect(project.exists("escaped")).toBe(false);
    expect(turns[1].text).toMatch(/Remembered in \.cpr\/MEMORY.md.*# cpr memory.*Use Postgres/s);
    await project.idle();
    expect(outboxesIn(at(project, "src"))).toEqual([]);
    expect(await synced(project)).toMatch(/Use Postgres.*in cents/s);
    expect((await project.json("status")).hookFailures).toEqual([]);
  });
});
