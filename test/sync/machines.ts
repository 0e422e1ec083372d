import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { inflateRawSync } from "node:zlib";
import { Folder, type Sandbox, type TestProject } from "../support/sandbox.ts";
import { sandbox } from "../support/setup.ts";

/** One person's two machines, which share a folder as their own remote. */
export function twoMachines(files = {}, env = {}) {
  const box = sandbox();
  const remote = new Folder(box.path("remote"));
  const on = (name: string, own = {}) => box.machine("ana", name, { CPR_REMOTE: remote.dir, ...env }).project(own);
  return { box, remote, on, laptop: on("laptop", files), desktop: on("desktop") };
}

/** A member of a team whose remote is at `url`. */
export function teammate(box: Sandbox, user: string, url: string, env = {}) {
  return box.machine(user, "laptop", env).project({}, { remote: url });
}

export async function syncInTurn(...projects: TestProject[]) {
  for (const project of projects) await project.cpr("sync");
}

/** A stored object as text, uncompressed if it is a commit. A remote's have a header of 9 bytes. */
export function readable(bytes: Uint8Array) {
  for (const start of [9, 0]) {
    try {
      return inflateRawSync(bytes.subarray(start)).toString();
    } catch {}
  }
  return Buffer.from(bytes).toString();
}

export function filesUnder(dir: string) {
  const items = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((item) => item.isFile());
  return items.map((item) => join(item.parentPath, item.name));
}

/** Every byte of a folder, by path. */
export function bytesUnder(dir: string) {
  return Object.fromEntries(filesUnder(dir).map((path) => [path, readFileSync(path, "latin1")]));
}

/** The files under a folder that give the text away, by their names or their contents. */
export function holding(dir: string, text: RegExp) {
  return filesUnder(dir).filter((path) => text.test(path.slice(dir.length) + readable(readFileSync(path))));
}
