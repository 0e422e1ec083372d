import { expect } from "vitest";
import { gemini, geminiTest, shell, tool } from "../support/clients/gemini.ts";
import { sandbox } from "../support/setup.ts";

const BRIEF = "<hook_context># cpr memory";
const FILES = {
  "total.js": "exports.total = (price, count) => price + count;\n",
  "test.js": 'if (require("./total.js").total(2, 3) !== 6) throw new Error("total is wrong");\n',
};
const count = (text: string, part: string) => text.split(part).length - 1;

geminiTest(
  "Gemini CLI's next session is told what the last one learned, and is reminded of a dead end",
  async () => {
    const project = sandbox().machine().repository(FILES);
    await project.cpr("init", "--agent", "gemini");
    await project.cpr("knowledge", "failure", "Running `node bundle.js`", "--problem", "It overwrites the sources");
    await project.cpr("remember", "Prices are in cents");
    const edit = {
      file_path: "total.js",
      instruction: "Multiply.",
      old_string: "price + count",
      new_string: "price * count",
    };
    const first = await gemini(project, "No, never round prices: fix the total test.", {
      args: ["--yolo"],
      replies: [
        shell("node test.js"),
        tool("replace", edit),
        shell("node test.js"),
        tool("invoke_agent", { agent_name: "generalist", prompt: "Write the notes." }),
        tool("write_file", { file_path: "notes.txt", content: "Totals multiply.\n" }),
        tool("complete_task", { result: { response: "The notes are written." } }),
        { text: "The total added where it should multiply." },
      ],
    });
    await project.idle();
    const stored = JSON.stringify(project.snapshot(".cpr/private"));
    for (const part of ["never round prices", "total.js", "total is wrong", "notes.txt", "The notes are written."]) {
      expect(stored).toContain(part);
    }
    expect(first.turns[4].text).toMatch(/Write the notes\..*Prices are in cents/s);
    expect(count(first.turns.at(-1).text, BRIEF)).toBe(1);

    const second = await gemini(project, "Go on.", {
      args: ["--yolo"],
      replies: [shell("node bundle.js"), { text: "Stopped." }],
    });
    await project.idle();
    expect(second.turns[0].latest).toContain(BRIEF);
    expect(second.turns[0].latest).toContain("never round prices");
    expect(second.turns[0].latest).toContain(`gemini --resume ${first.sessionId}`);
    expect(second.turns[1].latest).toMatch(/cpr memory: .*It overwrites the sources/);
    const all = JSON.stringify(project.snapshot(".cpr/private"));
    expect(all).not.toMatch(/hook_context|by a hook|cpr memory|It overwrites the sources/);
  },
  300_000,
);

geminiTest(
  "Gemini CLI runs cpr's commands and tools unattended, and is briefed on a resume and after a compaction",
  async () => {
    const project = sandbox().machine().repository(FILES);
    await project.cpr("init", "--agent", "gemini");
    await project.cpr("remember", "Prices are in cents");
    const first = await gemini(project, "/cpr:compress quick totals", {
      replies: [tool("mcp_cpr_record", { kind: "fact", text: "Refunds need a manager" }), { text: "Saved." }],
    });
    expect(first.turns[0].latest).toContain("<arguments>quick totals</arguments>");
    expect(first.turns[0].latest).toContain("Prices are in cents");
    expect(first.turns[0].system).toContain("cpr-memory");
    expect(project.read(".cpr/MEMORY.md")).toContain("Refunds need a manager");
    await project.idle();

    await project.cpr("remember", "Tax is added last");
    const resumed = await gemini(project, "And the tax?", {
      args: ["--yolo", "--resume", first.sessionId],
      summary: "A log was saved.",
      replies: [{ ...shell("true"), inputTokens: 600_000 }, shell("true"), { text: "It is added last." }],
    });
    await project.idle();
    expect(resumed.turns[0].latest).toContain("Tax is added last");
    expect(resumed.turns[0].text).toContain("Prices are in cents");
    expect(resumed.turns[0].latest).not.toContain("Prices are in cents");
    expect(resumed.turns[1].text).toContain("A log was saved.");
    expect(resumed.turns[1].latest).toContain(BRIEF);
    expect(resumed.turns[1].latest).toContain("Prices are in cents");
    expect(resumed.turns[2].latest).not.toContain(BRIEF);
    const stored = JSON.stringify(project.snapshot(".cpr/private"));
    expect(stored).toContain("A log was saved.");
    expect(stored).toContain("/cpr:compress quick totals");
    expect(stored).toContain("And the tax?");
    expect(stored).not.toMatch(/<arguments>|cpr memory/);
  },
  300_000,
);

geminiTest(
  "Gemini CLI answers the prompt and runs its tools when cpr is gone",
  async () => {
    const project = sandbox().machine().repository(FILES);
    await project.cpr("init", "--agent", "gemini");
    const { home } = project.machine;
    home.write({ "cpr/state/start.sh": home.read("cpr/state/start.sh").replaceAll("dist/cpr.cjs", "gone/cpr.cjs") });
    const { turns } = await gemini(project, "Say hello.", {
      args: ["--yolo"],
      replies: [shell("echo hello"), { text: "Done." }],
    });
    expect(turns[1].latest).toContain("Output: hello");
  },
  300_000,
);

geminiTest(
  "Gemini CLI started in a subfolder is briefed once and has the tools, and elsewhere gets no memory",
  async () => {
    const project = sandbox().machine().repository({ "src/total.js": "" });
    await project.cpr("init", "--agent", "gemini");
    await project.cpr("remember", "Prices are in cents");
    const { turns } = await gemini(project, "Say hello.", { cwd: "src", replies: [{ text: "Hello." }] });
    await project.idle();
    expect(count(turns[0].text, "Prices are in cents")).toBe(1);
    expect(turns[0].tools).toContain("mcp_cpr_search");

    const other = project.machine.repository({}, "other");
    const elsewhere = await gemini(other, "Say hello.", { replies: [{ text: "Hello." }] });
    expect(elsewhere.turns[0].text).not.toContain("cpr memory");
    expect(other.git("status", "--porcelain", "--ignored")).toBe("");
  },
  300_000,
);
