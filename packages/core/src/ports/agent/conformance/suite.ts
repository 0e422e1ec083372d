import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestFunction } from "../../storage/conformance.ts";
import type { Agent } from "../agent.ts";
import { HOOKS } from "./hooks.ts";
import { SETUP } from "./setup.ts";
import type { AgentSamples } from "./subject.ts";
import { TRANSCRIPTS } from "./transcripts.ts";

/** Registers the tests that an agent must pass, for the parts that it has. Setup's need `git`. */
export function testAgent(test: TestFunction, agent: Agent, samples: AgentSamples): void {
  const checks = { ...(agent.hooks && HOOKS), ...(agent.transcripts && TRANSCRIPTS), ...(agent.setup && SETUP) };
  for (const [name, check] of Object.entries(checks)) {
    test(name, async () => {
      const top = realpathSync.native(mkdtempSync(join(tmpdir(), "cpr-agent-")));
      const [root, home] = [join(top, "my shop"), join(top, "home")];
      try {
        for (const folder of [root, home]) mkdirSync(folder);
        if (name in SETUP)
          execFileSync("git", ["init", "--quiet", root], { env: { PATH: process.env.PATH, HOME: home } });
        await check({
          agent,
          samples,
          root,
          home,
          env: { HOME: home, USERPROFILE: home, ...samples.env?.(home) },
          sessionId: "0199a213-81c0-7800-8aa1-bbab2a035a53",
          prompt: "Price the marmalade in € and 円 🙂",
          reply: "The gooseberry jam is priced too.",
        });
      } finally {
        rmSync(top, { recursive: true, force: true });
      }
    });
  }
}
