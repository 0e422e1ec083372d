import { execFileSync } from "node:child_process";
import { chmodSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { sandbox } from "../support/setup.ts";

async function lintWithMissingPaths(count: number) {
  const rules = Array.from({ length: count }, (_, n) => [
    `.claude/rules/r${n}.md`,
    `See \`link/a${n}.ts\`, \`src/gone${n}.ts\` and \`dist/built${n}.js\`.\n`,
  ]);
  const machine = sandbox().machine(`ana${count}`);
  const shop = machine.repository({ ".gitignore": "dist/\n", "real/a.ts": "", ...Object.fromEntries(rules) });
  symlinkSync("real", shop.path("link"));
  const git = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  machine.write({ "bin/git": `#!/bin/sh\necho >> "${machine.path("calls")}"\nexec "${git}" "$@"\n` });
  chmodSync(machine.path("bin/git"), 0o755);
  const { stdout } = await shop.run(["lint", "--json"], {
    env: { PATH: `${machine.path("bin")}:${process.env.PATH}` },
  });
  const dead = JSON.parse(stdout).findings.filter(({ rule }) => rule === "dead-path");
  return { processes: machine.read("calls").length, folders: dead.map(({ message }) => message.split("/")[0]) };
}

test("lint starts as many git processes for forty files of missing paths as for one, and skips ignored paths", async () => {
  const one = await lintWithMissingPaths(1);
  const forty = await lintWithMissingPaths(40);
  expect(forty.folders).toEqual(Array(40).fill(["link", "src"]).flat());
  expect(forty.processes).toBe(one.processes);
});
