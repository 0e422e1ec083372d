import { expect, test } from "vitest";
import { digests } from "../capture/digests.ts";
import { GeminiTranscript, SESSION } from "../support/gemini-transcript.ts";
import { sandbox } from "../support/setup.ts";

/** A repository on a machine that has Gemini CLI and no other agent. */
function repository(files = {}) {
  const machine = sandbox().machine("ana", "laptop", { CLAUDE_CONFIG_DIR: undefined });
  machine.home.write({ ".gemini/settings.json": {} });
  return machine.repository(files);
}

test("init finds Gemini CLI, captures its sessions, and leaves trusting the folder to the user", async () => {
  const project = repository();
  new GeminiTranscript().prompt("Fix the total").reply("Done.").save(project);
  expect((await project.run(["init"])).stderr).toContain("trust the folder");
  expect(digests(project)).toMatchObject([{ agent: "gemini" }]);
  expect(project.git("status", "--short")).toBe("?? .cprrc\n");
  expect(await project.run(["doctor"])).toMatchObject({ code: 1, stdout: expect.stringContaining("trust the folder") });

  const trust = (rules) => project.machine.home.write({ ".gemini/trustedFolders.json": rules });
  trust({ [project.machine.path("other")]: "TRUST_PARENT" });
  expect((await project.run(["doctor"])).code).toBe(0);
  trust({ [project.machine.dir]: "TRUST_FOLDER", [project.dir]: "DO_NOT_TRUST" });
  expect((await project.run(["doctor"])).code).toBe(1);
});

test("the doctor names the settings that turn cpr off", async () => {
  const project = repository();
  await project.cpr("init");
  const settings = { hooksConfig: { enabled: false, disabled: ["cpr"] }, mcp: { allowed: ["db"], excluded: ["cpr"] } };
  project.write({ ".gemini/settings.json": settings });
  const { stdout } = await project.run(["doctor"]);
  for (const part of ["hooksConfig.enabled", "/hooks enable cpr", "mcp.allowed", "mcp.excluded"]) {
    expect(stdout).toContain(part);
  }
});

test("the doctor says when Gemini CLI writes sessions that cpr cannot read", async () => {
  const project = repository();
  await project.cpr("init");
  new GeminiTranscript().add({ $turn: { said: "Fix the total" } }).save(project);
  expect((await project.run(["doctor"])).stdout).toMatch(/Gemini CLI's latest session gives cpr nothing.* 1 record/);
});

test("all goes in the user's settings, which get their text back when the last project leaves", async () => {
  const project = repository({ ".gemini/settings.json": "{}\n" });
  project.git("add", ".gemini");
  const { home } = project.machine;
  const own = home.write({ ".gemini/settings.json": '{ "ui" : {} }' }).snapshot(".gemini");
  const other = project.machine.repository({}, "other");
  for (const each of [project, other]) await each.cpr("init");
  expect(project.snapshot(".gemini")).toEqual({ "settings.json": "{}\n" });
  expect(home.exists(".gemini/trustedFolders.json")).toBe(false);
  expect((await project.run(["uninstall"])).stderr).toContain("other projects need them");
  expect(home.read(".gemini/settings.json")).toContain("hook gemini");
  await other.cpr("uninstall");
  expect(home.snapshot(".gemini")).toEqual(own);
});

test("what --global installed outlasts every project", async () => {
  const project = repository();
  for (const flags of [[], ["--global"], []]) await project.cpr("init", ...flags);
  await project.cpr("uninstall");
  expect(project.machine.home.read(".gemini/settings.json")).toContain("hook gemini");
});

test("tokens counts what Gemini CLI loads", async () => {
  const project = repository({
    ".gemini/settings.json": { context: { fileName: "AGENTS.md" } },
    "GEMINI.md": "See @./docs/style.md and `@./docs/quoted.md` and @../outside.md\n",
    "AGENTS.md": "Use cents.\n",
    "CLAUDE.md": "For another agent.\n",
    "docs/style.md": "Short lines.\n",
    "docs/quoted.md": "Not imported.\n",
    "../outside.md": "Beyond the repository.\n",
  });
  await project.cpr("init");
  const { files } = await project.json("tokens");
  const loaded = files.filter(({ tier }) => tier === "start").map(({ path }) => path);
  expect(loaded.filter((path) => path.endsWith(".md")).sort()).toEqual(["AGENTS.md", "GEMINI.md", "docs/style.md"]);
});

test("in Gemini CLI's shell, preserve writes GEMINI.md and compress knows the session", async () => {
  const project = repository();
  await project.cpr("init");
  new GeminiTranscript().prompt("Fix the total").edit("total.js").save(project);
  const env = { GEMINI_CLI: "1" };
  await project.run(["preserve"], { env, input: "## Decisions\n- Prices are stored in cents\n" });
  expect(project.read("GEMINI.md")).toContain("Prices are stored in cents");
  await project.run(["compress", "--topic", "totals"], { env, input: "**Outcome:** Fixed\n" });
  const log = JSON.stringify(project.snapshot(".cpr/vault/sessions"));
  expect(log).toContain(SESSION);
  expect(log).toContain("total.js");
});
