// npx tsx test/releases/record-rotated.ts NAME
// Stores format 1's encrypted remote, after the built command has rotated its key, as rotated/fixtures/NAME.
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { Folder, Sandbox } from "../support/sandbox.ts";

const target = join(import.meta.dirname, "rotated/fixtures", process.argv[2]);
if (existsSync(target)) throw new Error(`${target} exists. A released fixture is never written again.`);

const first = new Folder(join(import.meta.dirname, "fixtures/format-1"));
const box = new Sandbox();
cpSync(first.path("encrypted"), box.path("remote"), { recursive: true });
const laptop = box.machine("ana", "laptop", { CPR_REMOTE: box.path("remote") }).project();
await laptop.run(["key", "set"], { input: first.read("key.txt") });
const key = await laptop.cpr("key", "rotate");
cpSync(box.path("remote"), new Folder(target).write({ "key.txt": key }).path("remote"), { recursive: true });
box.remove();
