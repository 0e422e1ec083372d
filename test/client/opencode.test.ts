import { expect } from "vitest";
import { bash, opencode, opencodeCommand, opencodeTest, tool } from "../support/clients/opencode.ts";
import { sandbox } from "../support/setup.ts";

const FILES = {
  "total.js": "exports.total = (price, count) => price + count;\n",
  "test.js": "if (require('./total.js').total(2, 3) !== 6) throw new Error('total is wrong');\n",
};
const BRIEF = /^# cpr memory/gm;

const captured = (project) => Object.values(project.snapshot(".cpr/private")).join("\n");

opencodeTest(
  "what one OpenCode session learned is known to the next, and again after a compaction",
  async () => {
    const machine = sandbox().machine();
    const project = machine.repository({ ...FILES, "src/keep.js": "" });
    await project.cpr("init", "--agent", "opencode");
    const deadEnd = "cpr knowledge failure 'Running `node migrate.js`' --problem 'it drops the orders table'";
    const edit = { filePath: project.path("total.js"), oldString: "price + count", newString: "price * count" };
    const first = await opencode(project, 'No, never touch "test.js". Fix the total.', {
      replies: [
        bash("node test.js"),
        tool("task", { description: "Fix it", prompt: "Make total() multiply.", subagent_type: "general" }),
        tool("edit", edit),
        { text: "It multiplies." },
        bash("node test.js"),
        tool("cpr_record", { kind: "fact", text: "Prices are whole cents" }),
        bash(deadEnd),
        { text: "total() added where it should multiply." },
      ],
    });
    await project.idle();
    const log = captured(project);
    expect(log).toContain('No, never touch "test.js". Fix the total.');
    expect(log).toMatch(/`node test\.js`\n.*total is wrong/);
    expect(log).toMatch(/^- `?total\.js/m);
    expect(log).toContain("It multiplies.");
    expect(log).not.toContain("Make total() multiply.");
    expect(project.read(".cpr/MEMORY.md")).toContain("Prices are whole cents");

    // With the user's copy of the plugin as well, and from a subfolder.
    await project.cpr("init", "--global", "--agent", "opencode");
    const second = await opencode(project, "Prepare the release notes.", {
      cwd: "src",
      summary: "The notes are half written.",
      replies: [
        bash("node migrate.js"),
        tool("task", { description: "Look", prompt: "Look around.", subagent_type: "explore" }),
        { text: "Nothing here." },
        { ...bash("true"), inputTokens: 990_000 },
        { text: "The notes are ready." },
      ],
    });
    const [start, reminded, subagent, , compacted] = second.turns;
    expect(start.text.match(BRIEF)).toHaveLength(1);
    expect(start.text).toContain("total() added where it should multiply.");
    expect(start.text).toContain(`opencode --session ${first.sessionId}`);
    expect(reminded.latest).toMatch(/cpr memory: .*drops the orders table/);
    expect(subagent.text).toMatch(/standing notes[\s\S]*Prices are whole cents/);
    expect(compacted.text.match(BRIEF)).toHaveLength(1);
    expect(compacted.body.messages[0].content).toContain("Prepare the release notes.");
    expect(compacted.text).toContain("Prices are whole cents");
    expect(second.others.map(({ kind }) => kind)).toEqual(["aside", "summary"]);
    expect(second.others[1].text).toContain("Keep each approach that was tried and failed");
    for (const { text } of second.others) expect(text).not.toContain("Prices are whole cents");

    const fork = await opencode(project, "refunds", {
      cwd: "src",
      args: ["--session", second.sessionId, "--fork", "--command", "cpr:compress"],
      replies: [bash("cpr compress --topic refunds <<'EOF'\n**Outcome:** Refunds are next\nEOF"), { text: "Saved." }],
    });
    expect(fork.turns[0].latest).toContain("<arguments>refunds</arguments>");
    expect(Object.values(project.snapshot(".cpr/vault/sessions")).join()).toContain(fork.sessionId);
    await project.idle();
    const all = captured(project);
    expect(all).toContain("The notes are half written.");
    expect(all).toContain("/cpr:compress refunds");
    expect(all).toMatch(new RegExp(`Forked from.*${second.sessionId}`, "i"));
    expect(all).not.toMatch(/cpr memory|<arguments>|Continue if you have next steps/);
    expect((await project.run(["doctor"])).code).toBe(0);

    const { stdout } = await opencodeCommand(project, ["export", first.sessionId]);
    const elsewhere = sandbox().machine().project({ "export.json": stdout });
    await elsewhere.cpr("capture", "export.json");
    expect(captured(elsewhere)).toContain("total() added where it should multiply.");
  },
  600_000,
);

opencodeTest(
  "a cpr that is gone never fails an OpenCode prompt, and the session is told",
  async () => {
    const project = sandbox().machine().repository(FILES);
    await project.cpr("init", "--agent", "opencode");
    const { home } = project.machine;
    home.write({ "cpr/state/start.sh": home.read("cpr/state/start.sh").replaceAll("dist/cpr.cjs", "gone/cpr.cjs") });
    const { turns } = await opencode(project, "Run the test.", {
      replies: [bash("node test.js"), { text: "It fails." }],
    });
    expect(turns[0].text).toContain("cpr memory is off in this session");
    expect(turns[1].latest).toContain("total is wrong");
    expect((await project.run(["doctor"])).stdout).toContain("gone/cpr.cjs, which no longer exists");
  },
  600_000,
);
