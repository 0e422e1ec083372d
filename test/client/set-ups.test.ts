import { chmodSync, chownSync, realpathSync } from "node:fs";
import { dirname } from "node:path";
import { expect } from "vitest";
import { claude, clientTest, tool } from "../support/client/client.ts";
import { CPR } from "../support/sandbox.ts";
import { findProgram, unlessUnavailable } from "../support/servers/programs.ts";
import { sandbox } from "../support/setup.ts";

const PWSH = await unlessUnavailable("pwsh", () => findProgram("pwsh"));

// Only root can give a folder away.
clientTest.skipIf(process.getuid?.() !== 0)(
  "a session in a subfolder of another user's repository is briefed",
  async () => {
    const project = sandbox().machine().repository({ "src/cart.ts": "" });
    project.git("config", "--global", "safe.directory", project.dir);
    chownSync(project.dir, 4321, 4321);
    await project.cpr("init");
    await project.cpr("remember", "Prices are whole cents");
    const { turns, init } = await claude(project, "Hello", { cwd: "src", replies: [{ text: "Hello." }] });
    expect(turns[0].text).toContain("Prices are whole cents");
    expect(turns[0].text.split("# cpr memory:")).toHaveLength(2);
    expect(init.mcp_servers).toMatchObject([{ name: "cpr", status: "connected" }]);
    await project.idle();
  },
);

clientTest.skipIf(!PWSH)("in PowerShell the agent records unasked, compresses, and has its work captured", async () => {
  const project = sandbox().machine().repository({ "src/old.ts": "" });
  const { home } = project.machine;
  home.write({ "bin/cpr": `#!/bin/sh\nexec '${process.execPath}' '${CPR}' "$@"\n` });
  chmodSync(home.path("bin/cpr"), 0o755);
  await project.cpr("init");
  const example = /```powershell\n(.*?)```/s.exec(project.read(".claude/commands/cpr/compress.md"))?.[1] ?? "";
  const run = (command: string) => tool("PowerShell", { command });
  const { denied } = await claude(project, "/cpr:compress quick", {
    env: {
      CLAUDE_CODE_USE_POWERSHELL_TOOL: "1",
      POWERSHELL_TELEMETRY_OPTOUT: "1",
      POWERSHELL_UPDATECHECK: "Off",
      PATH: `${home.path("bin")}:${dirname(PWSH)}:${dirname(realpathSync(process.execPath))}:/usr/bin:/bin`,
    },
    allow: "PowerShell(frobnicate:*)",
    args: ["--permission-mode", "acceptEdits"],
    replies: [
      run("cpr remember 'Don''t round prices'"),
      run("Set-Content -Path src/cart.ts -Value 'one'"),
      run("Remove-Item src/old.ts"),
      run("frobnicate --all"),
      run(example.replace("...", "**Outcome:** Carts hold €\n## Decisions Made\n- Keep carts in Redis")),
      { text: "Saved." },
    ],
  });
  expect(denied).toEqual([]);
  await project.idle();
  const memory = Object.values(project.snapshot(".cpr")).join("\n");
  for (const text of ["Don't round prices", "Carts hold €", "src/cart.ts", "src/old.ts", "is not recognized"])
    expect(memory).toContain(text);
});
