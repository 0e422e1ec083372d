import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { type Folder, type Machine, REPO, type RunOptions, runProcess, type Sandbox } from "./sandbox.ts";

/** The README's blocks of shell commands. */
export const README_COMMANDS = [...readFileSync(join(REPO, "README.md"), "utf8").matchAll(/```sh\n(.*?)```/gs)].map(
  ([, block]) => block,
);

/** Runs a program, throws unless it succeeds, and returns its stdout. */
export async function succeed(program: string, args: string[], options: RunOptions) {
  const { code, stdout, stderr } = await runProcess(program, args, options);
  if (code !== 0) throw new Error(`${program} ${args.join(" ")} exited with ${code}\n${stdout}${stderr}`);
  return stdout;
}

/** npm with this machine's registry and cache, and nothing of the `npm test` that may have started us. */
export function npm(cwd: string, ...args: string[]) {
  const inherited = /^npm_(?!config_(registry|cache|userconfig|cafile)$)/;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !inherited.test(name)));
  return succeed("npm", [...args, "--prefer-offline", "--no-audit", "--no-fund"], { cwd, env });
}

/** For a shell on `machine` that installs into `prefix`. npm keeps our registry and cache, and cpr sees the temporary home. */
export async function installEnvironment(machine: Machine, prefix: string) {
  const kept = Object.entries(process.env).filter(([name]) => /^NODE_EXTRA_CA_CERTS$|_proxy$/i.test(name));
  const settings = await npm(REPO, "config", "get", "cache", "userconfig", "registry");
  return {
    ...Object.fromEntries(kept),
    ...Object.fromEntries(
      [...settings.matchAll(/^(\w+)=(.*)$/gm)].map(([, key, value]) => [`npm_config_${key}`, value]),
    ),
    ...machine.env,
    PATH: `${prefix}/bin:${machine.env.PATH}`,
    npm_config_prefix: prefix,
    npm_config_prefer_offline: "true",
  };
}

/** A git repository that holds cpr's working tree as it is now, uncommitted work included. */
export function sourceRepository(box: Sandbox) {
  const source = box.machine("ana", "source").repository({}, "cpr");
  const listed = execFileSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], { cwd: REPO });
  for (const name of listed.toString().split("\0")) {
    if (name && existsSync(join(REPO, name))) cpSync(join(REPO, name), source.path(name));
  }
  source.git("add", "--all");
  source.git("commit", "--quiet", "--message", "Working tree");
  return source;
}

/** Packs a copy, since packing builds, and other tests are running the checkout's `dist/`. Returns the tarball's path. */
export async function pack(source: Folder) {
  // The workspaces must be the copy's own. Through a link to all of node_modules, each would be bundled twice.
  mkdirSync(source.path("node_modules/@cpr-memory"), { recursive: true });
  const borrow = (path: string) => existsSync(join(REPO, path)) && symlinkSync(join(REPO, path), source.path(path));
  for (const name of readdirSync(join(REPO, "node_modules")))
    if (name !== "@cpr-memory") borrow(`node_modules/${name}`);
  for (const name of readdirSync(source.path("packages"))) {
    symlinkSync(source.path("packages", name), source.path("node_modules/@cpr-memory", name));
    borrow(`packages/${name}/node_modules`);
  }
  return source.path((await npm(source.dir, "pack", "--silent")).trim());
}
