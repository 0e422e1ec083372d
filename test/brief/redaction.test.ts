import { expect, test } from "vitest";
import { CATALOG } from "../../packages/cli/src/catalog.ts";
import { mcpSession } from "../support/mcp.ts";
import { REPO, runProcess } from "../support/sandbox.ts";
import { project } from "../support/setup.ts";
import { sessionId, Transcript } from "../support/transcript.ts";

const TOKEN = `ghp_${"Zq7Lm2Xv9Rk4Tb6Nc8Wd3Hf5Jg1Ps0Ya2Ue4"}`;
const LEAK = /Zq7Lm2|nightjar/i;
const inline = `${TOKEN} <private>nightjar</private>`;
const block = (entry) => `\n<private>\n\n${entry}\n\n</private>\n`;
const LOG = `# Session Log: 2026-03-06 10:00 - rotate ${inline}

- **Session:** ${sessionId(1)}
- **Outcome:** rotate ${inline}
- **Last activity:** 2026-03-06T10:00:00Z

## Decisions Made

- rotate ${inline}
${block("- rotate nightjar")}`;

const TYPED = {
  ".cpr/TODO.md": `# Tasks\n${block("- [ ] rotate nightjar")}\n- [ ] rotate one ${inline}\n  - Notes: ${inline}\n- [ ] rotate two ${inline}\n- [x] rotated ${inline}\n`,
  ".cpr/MEMORY.md": `# Memory\n\n## Keys ${inline}\n\n- rotate ${inline} in \`src/gone.ts\`\n${block("- rotate `src/nightjar.ts`")}`,
  ".cpr/DECISIONS.log": `[2026-01-01 10:00] rotate one ${inline}\nRationale: ${inline}\n\n[2026-01-02 10:00] rotate two ${inline}\n${block("[2026-01-03 10:00] rotate nightjar")}`,
  ".cpr/NOTES.md": `## 2020-01-01 ${inline}\n\n**Blockers**:\n- rotate one ${inline}\n- rotate two ${inline}\n${block("## 2020-01-02 nightjar\n\n**Blockers**:\n- rotate nightjar")}`,
  ".cpr/private/scratchpad.md": `- rotate ${inline}\n${block("- nightjar")}`,
  ".cpr/topics/keys.md": `# Keys ${inline}\n\nrotate ${inline}\n${block("nightjar")}`,
  ".cpr/topics/sides.md": `- one ${inline} <!-- cpr:k3f9x2 --> <!-- cpr:conflict -->\n- two <!-- cpr:k3f9x2 --> <!-- cpr:conflict -->\n`,
  ".cpr/knowledge/failures/keys.md": `# Failures\n\n### ❌ rotate ${inline}\n\n**Problem**: ${inline}\n${block("### ❌ rotate nightjar\n\n**Problem**: nightjar")}`,
  ".cpr/vault/sessions/2026-03-06-10_00-rotate.md": LOG,
};

async function typedByHand() {
  const shop = project();
  new Transcript().prompt("Rotate the keys").edit("keys.ts").reply("Done.").save(shop);
  await shop.cpr("capture");
  await shop.cpr("remember", "first");
  await shop.cpr("remember", "second");
  const [[name, events]] = Object.entries(shop.snapshot(".cpr/vault/events"));
  const edited = events.replace("first", `first ${inline}`).replace(/.*second.*/, (line) => block(line));
  return shop.write({ ...TYPED, [`.cpr/vault/events/${name}`]: edited.replace("second", "nightjar") });
}

/** In order. Those marked `json` are also run with --json. */
const SWEEP =
  `status json|doctor json|config json|trust --yes|completion bash|init --dry-run|uninstall --dry-run|capture json
resume json|resume --full rotate|preserve --dry-run rotate|compress --dry-run json|todo list --all json|scratch json
knowledge json|search rotate json|show TODO.md json|show NOTES.md:12|log json|tokens json|ccl .cpr/MEMORY.md json
ccl .cpr/TODO.md --diff|slim .cpr/MEMORY.md|recap --dry-run json|tidy --dry-run --keep-completed 0 --scratchpad notes json
conflicts json|resolve k3f9x2|resolve k3f9x2 --keep 2|resolve k3f9x2 --keep 1
lint --all json|remote|key|sync json|history --diff json|restore --dry-run|purge rotate --dry-run|import --dry-run|export
export --shared|statusline|report --private -o page.html|record x y|remember rotate|todo done rotate|todo done one json
decide Stop --supersedes rotate|decide Stop --supersedes one|note --resolve rotate|note --resolve one json
demo|review json|review --keep rotate|forget rotate|forget two json|edit rotate x|edit first x json|remember y --supersedes rotate|todo drop two|forget --list json
forget --undo rotate json|rm topics/keys.md|history topics/keys.md`.split(/[|\n]/);

test("no command prints a secret or private text that was typed into memory (field report 26)", async () => {
  const swept = new Set([...SWEEP.map((line) => line.split(" ")[0]), "hook", "mcp"]);
  expect(
    Object.values(CATALOG)
      .flatMap(Object.keys)
      .filter((name) => !swept.has(name)),
  ).toEqual([]);
  const shop = await typedByHand();
  const leaks = [];
  for (const line of SWEEP) {
    const args = line.replace(/ json$/, "").split(" ");
    for (const each of line.endsWith(" json") ? [args, [...args, "--json"]] : [args]) {
      const { stdout, stderr } = await shop.run(each);
      expect(stderr, line).not.toMatch(/unknown option|This is a bug/);
      if (LEAK.test(stdout + stderr)) leaks.push(each.join(" "));
    }
  }
  expect(leaks).toEqual([]);
  expect(shop.read("page.html")).not.toMatch(LEAK);
  expect(shop.read(".cpr/DECISIONS.log")).toMatch(/^Supersedes: rotate one \[REDACTED\]/m);
}, 240_000);

test("nor do the hooks, the MCP server and the library", async () => {
  const shop = await typedByHand();
  const mcp = await mcpSession(shop);
  const script = `const memory = await (await import(process.argv[1])).openProject();
    console.log(JSON.stringify([await memory.tasks(), await memory.brief(), await memory.search("rotate"),
      await memory.updateTask("rotate", {}).catch(String)]))`;
  const library = ["--input-type=module", "-e", script, `${REPO}/dist/library.cjs`];
  const said = [
    (await shop.hook("SessionStart")).context,
    (await shop.hook("SubagentStart", { agent_id: "a" })).context,
    (await mcp.call("search", { query: "rotate" })).text,
    (await mcp.call("show", { target: "TODO.md" })).text,
    (await mcp.call("resume")).text,
    (await mcp.call("todo", { action: "done", task: "rotate" })).text,
    (await runProcess(process.execPath, library, { cwd: shop.dir, env: shop.machine.env })).stdout,
  ];
  await mcp.close();
  for (const text of said) {
    expect(text).toContain("[REDACTED]");
    expect(text).not.toMatch(LEAK);
  }
});

test("a task with a secret is finished by its listed id, and the file keeps what was typed", async () => {
  const before = `${block("- [ ] nightjar")}\n- [ ] rotate ${inline}\n`;
  const shop = project({ ".cpr/TODO.md": before });
  const { tasks } = await shop.json("todo", "list");
  expect(tasks).toMatchObject([{ title: "rotate [REDACTED]", line: 8 }]);
  await shop.cpr("todo", "done", tasks[0].id);
  expect(shop.read(".cpr/TODO.md")).toContain(before.replace("[ ] rotate", "[x] rotate"));
});

test("knowledge is listed without what was typed in as secret or private", async () => {
  const { failures } = await project(TYPED).json("knowledge");
  expect(failures).toHaveLength(1);
  expect(JSON.stringify(failures)).not.toMatch(LEAK);
});
