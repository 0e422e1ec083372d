// `npm run install-matrix`: runs the README's first command in a fresh clone with each Node and npm, on Linux or macOS.
// Node and npm come from the registry, and the clone is removed before the installed command is tried again.
import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { installEnvironment, npm, README_COMMANDS, sourceRepository, succeed } from "../support/package.ts";
import { runProcess, Sandbox } from "../support/sandbox.ts";

const NODES = ["20", "22", "24"];
const NPMS = ["10", "11", "12"];
const NODE_PACKAGE = `node-${process.platform === "darwin" && process.arch === "arm64" ? "bin-" : ""}${process.platform}-${process.arch}`;

const box = new Sandbox();

async function fetched(name: string, major: string, program: string) {
  const folder = box.path(`${name}-${major}`);
  await npm(box.dir, "install", "--prefix", folder, "--ignore-scripts", `${name}@${major}`);
  return join(folder, "node_modules", name, program);
}

async function tryPair(name: string, source: string, programs: Record<string, string>) {
  const machine = box.machine("ana", name);
  const [bin, clone, prefix] = [machine.path("bin"), machine.path("clone"), machine.path("prefix")];
  mkdirSync(bin);
  for (const [program, path] of Object.entries(programs)) symlinkSync(path, join(bin, program));
  const env = await installEnvironment(machine, prefix);
  env.PATH = `${bin}:${env.PATH}`;
  const shell = (line: string, cwd = machine.dir) => runProcess("bash", ["-ec", line], { cwd, env });
  await succeed("git", ["clone", "--quiet", source, clone], { env });

  const versions = await shell("node --version; npm --version");
  const install = await shell(README_COMMANDS[0], clone);
  rmSync(clone, { recursive: true });
  const use = await shell(
    'mkdir shop; cd shop; git init -q; cpr init --yes; cpr remember "Prices are in cents"; cpr search price; cpr doctor',
  );
  const faults = [
    (install.code !== 0 || !install.stdout.includes("checkout totals")) && "did not install",
    /install.scripts|allowScripts/.test(install.stderr) && "warned of blocked scripts",
    (use.code !== 0 || !use.stdout.includes("MEMORY.md")) && "does not work without the clone",
  ].filter(Boolean);
  if (faults.length > 0) {
    process.exitCode = 1;
    console.error(install.stdout, install.stderr, use.stdout, use.stderr);
  }
  const remark = /does not support Node/.test(install.stderr) ? " (npm says that it does not support this Node)" : "";
  console.log(`| ${versions.stdout.trim().split("\n").join(" | ")} | ${faults.join(", ") || "works"}${remark} |`);
  rmSync(machine.dir, { recursive: true });
}

try {
  const source = sourceRepository(box);
  const npms = await Promise.all(NPMS.map((major) => fetched("npm", major, "bin/npm-cli.js")));
  console.log("| Node | npm | Result |\n| --- | --- | --- |");
  for (const major of NODES) {
    const node = await fetched(NODE_PACKAGE, major, "bin/node");
    await Promise.all(npms.map((path, index) => tryPair(`${major}-${NPMS[index]}`, source.dir, { node, npm: path })));
  }
} finally {
  box.remove();
}
