import { execFile } from "node:child_process";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { withLock } from "../../../packages/core/src/base/files/lock.ts";
import { REPO } from "../sandbox.ts";

export const PROGRAMS = {
  "redis-server": { conda: "redis-server", image: "redis:7.4" },
  minio: { conda: "minio-server", image: "minio/minio:RELEASE.2025-01-20T14-49-07Z" },
};

export type Program = keyof typeof PROGRAMS;

/** The conda-forge package of each program that the tests run. */
const PACKAGES = { ...PROGRAMS, actionlint: { conda: "actionlint" }, pwsh: { conda: "powershell" } };

/** There is no way to run a server on this machine. */
export class Unavailable extends Error {}

/** Undefined, after a loud notice, when this machine cannot run `name`. In CI that is an error. */
export async function unlessUnavailable<T>(name: string, start: () => Promise<T>) {
  try {
    return await start();
  } catch (error) {
    if (!(error instanceof Unavailable)) throw error;
    if (/^(true|1)$/i.test(process.env.CI ?? "")) throw new Error(`CI may not skip ${name}: ${error.message}`);
    const rule = "!".repeat(100);
    process.stderr.write(`\n${rule}\nSKIPPED: everything that needs ${name}: ${error.message}\n${rule}\n\n`);
    return undefined;
  }
}

function onPath(name: string) {
  const file = process.platform === "win32" ? `${name}.exe` : name;
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, file)).find((path) => existsSync(path));
}

/** The first of these that is on PATH, for a program that `.ci/run` takes from the system's packages. */
export function systemProgram(...names: [string, ...string[]]) {
  return unlessUnavailable(names[0], async () => {
    const found = names.map(onPath).find(Boolean);
    if (found) return found;
    throw new Unavailable("it is not on PATH. .ci/run installs it with apt-get");
  });
}

/** The program's path: on PATH, or else installed from conda-forge, once for all the test files that ask together. */
export async function findProgram(program: keyof typeof PACKAGES) {
  const found = onPath(program);
  if (found) return found;
  const cache = join(REPO, ".cache/servers");
  const prefix = join(cache, program);
  const installed = join(prefix, "installed");
  if (!existsSync(installed)) {
    const micromamba = onPath("micromamba");
    if (!micromamba) throw new Unavailable(`no ${program} on PATH and no micromamba to install it`);
    const install = async () => {
      if (existsSync(installed)) return;
      rmSync(prefix, { recursive: true, force: true });
      const source = ["--override-channels", "-c", "conda-forge", PACKAGES[program].conda];
      await promisify(execFile)(micromamba, ["create", "-y", "-q", "-p", prefix, ...source]).catch((error) => {
        throw new Unavailable(`micromamba could not install ${program}: ${error.message}`);
      });
      writeFileSync(installed, "");
    };
    await withLock(join(cache, "install.lock"), install, 540_000);
  }
  return join(prefix, "bin", program);
}
