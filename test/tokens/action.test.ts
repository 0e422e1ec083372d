import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { defaultLoadersSync } from "cosmiconfig";
import { describe, expect, test } from "vitest";
import { REPO, runProcess, TestProject } from "../support/sandbox.ts";
import { PASSWORD } from "../support/servers/git.ts";
import { findProgram, unlessUnavailable } from "../support/servers/programs.ts";
import { sandbox } from "../support/setup.ts";
import { clone, useProjects } from "../sync/clones.ts";
import { holding } from "../sync/machines.ts";

const source = (name: string) => readFileSync(join(REPO, name), "utf8");
const action = defaultLoadersSync[".yml"]("action.yml", source("action.yml"));
const actionlint = await unlessUnavailable("actionlint", () => findProgram("actionlint"));

const RULES = "# Shop\n\n- Run the tests before each commit.\n";

/** Runs the Action's last step as a runner does: with bash's strict flags, and its `env` filled from the inputs. */
async function runAction(shop: TestProject, inputs: Record<string, string>, more = {}) {
  const step = action.runs.steps.at(-1);
  const filled = Object.entries(step.env).map(([name, value]) => [
    name,
    inputs[value.match(/inputs\.([\w-]+)/)?.[1]] ?? "",
  ]);
  const summary = shop.machine.write({ "summary.md": "" }).path("summary.md");
  const env = {
    ...shop.machine.env,
    ...Object.fromEntries(filled),
    GITHUB_ACTION_PATH: REPO,
    GITHUB_STEP_SUMMARY: summary,
    ...more,
  };
  const result = await runProcess("bash", ["--noprofile", "--norc", "-eo", "pipefail", "-c", step.run], {
    cwd: shop.dir,
    env,
  });
  return { ...result, summary: shop.machine.read("summary.md") };
}

test("a broken budget fails the step and is in its summary", async () => {
  const shop = sandbox().machine().repository({ "CLAUDE.md": RULES });
  expect(await runAction(shop, {})).toMatchObject({
    code: 0,
    summary: expect.stringContaining("| CLAUDE.md | start |"),
  });
  const failed = await runAction(shop, { "max-tokens": "3", "min-savings": "0", tier: "T3", encoding: "cl100k_base" });
  expect(failed).toMatchObject({ code: 1, summary: expect.stringMatching(/❌ Each start loads.*At T3.*cl100k_base/s) });
});

test("inputs stay text in the shell", async () => {
  for (const { run } of action.runs.steps) expect(run).not.toContain("${{");
  const odd = `it's "$(echo two)" words.md`;
  const shop = sandbox()
    .machine()
    .repository({ [odd]: RULES, "--json": RULES, "docs/a/b.md": RULES });
  const { code, summary } = await runAction(shop, { files: `${odd}\r\n  --json\n\ndocs/**/*.md\n` });
  expect(code).toBe(0);
  for (const name of [odd.replace("$", "\\$"), "--json", "docs/a/b.md"]) expect(summary).toContain(`| ${name} |`);
  expect(await runAction(shop, { "max-tokens": "$((1 + 1))" })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("$((1 + 1))"),
  });
});

test("the base is fetched into a shallow checkout", async () => {
  const origin = sandbox().machine().repository({ "CLAUDE.md": RULES });
  origin.git("add", ".");
  origin.git("commit", "-m", "Start");
  origin.git("switch", "-c", "longer");
  origin.write({ "CLAUDE.md": RULES.repeat(2) }).git("commit", "-am", "Say it twice");
  origin.git("clone", "--depth=1", pathToFileURL(origin.dir).href, "../checkout");
  const checkout = new TestProject(origin.path("../checkout"), origin.machine);
  expect(await runAction(checkout, { "max-growth": "10", base: "origin/main" })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("CLAUDE.md went from"),
  });
  expect(await runAction(checkout, { "max-growth": "10", base: "0".repeat(40) })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("::warning::"),
  });
});

describe("with a git remote", () => {
  const project = useProjects();

  test("the team's memory is pulled with the job's token, whether or not the checkout kept it", async () => {
    const { box, url, ana, publish } = await project();
    await ana.cpr("remember", "Prices are whole cents");
    await ana.cpr("remote", "set", "git", "--team", "--yes");
    await publish();
    const { origin } = new URL(url);
    const header = `http.${origin}/.extraheader`;
    for (const keeps of [true, false]) {
      const signIn = `${header}=AUTHORIZATION: basic ${btoa(`x-access-token:${PASSWORD}`)}`;
      const checkout = await clone(box.machine("ci", String(keeps)), url, "--depth=1", "--config", signIn);
      checkout.git("config", "--global", "credential.helper", "store");
      const inputs = { pull: "true", token: PASSWORD };
      if (!keeps) {
        checkout.git("config", "--unset", header);
        const elsewhere = await runAction(checkout, inputs, { GITHUB_SERVER_URL: "https://git.example.test" });
        expect(elsewhere).toMatchObject({ code: 1, stderr: expect.stringContaining("git has no password") });
      }
      expect(await runAction(checkout, inputs, { GITHUB_SERVER_URL: origin })).toMatchObject({
        code: 0,
        summary: expect.stringContaining("MEMORY.md"),
      });
      expect(checkout.read(".cpr/MEMORY.md")).toContain("Prices are whole cents");
      expect(holding(checkout.machine.home.dir, new RegExp(PASSWORD))).toEqual([]);
    }
  });
});

test.skipIf(!actionlint)(
  "actionlint accepts the workflow and the Action, and refuses an input that it lacks",
  async () => {
    const workflow = source(".github/workflows/ci.yml");
    // actionlint reads an Action's metadata but not its steps, so those are given to it as a workflow's.
    const inputs = Object.fromEntries(Object.keys(action.inputs).map((name) => [name, { type: "string" }]));
    const steps = {
      on: { workflow_call: { inputs } },
      jobs: { steps: { "runs-on": "ubuntu-latest", steps: action.runs.steps } },
    };
    const copy = sandbox()
      .machine()
      .repository({
        "action.yml": source("action.yml"),
        ".github/workflows/ci.yml": workflow,
        ".github/workflows/steps.yml": steps,
      });
    const lint = () => runProcess(actionlint, [], { cwd: copy.dir, env: copy.machine.env });
    expect(await lint()).toEqual({ code: 0, stdout: "", stderr: "" });
    copy.write({ ".github/workflows/ci.yml": workflow.replace("max-growth", "max-grwoth") });
    expect(await lint()).toMatchObject({ code: 1, stdout: expect.stringContaining("max-grwoth") });
  },
);
