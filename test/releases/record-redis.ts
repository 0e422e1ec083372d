// npx tsx test/releases/record-redis.ts NAME [PATH/TO/cpr.cjs]
// Stores the keys in which the command keeps the memory of format 1, as redis/NAME.json. Run it once when the layout changes.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { CPR, Folder, runProcess, Sandbox } from "../support/sandbox.ts";
import { startRedis } from "../support/servers/redis.ts";
import { dump } from "./redis-dump.ts";

const [name, command = CPR] = process.argv.slice(2);
const [target, file] = [new Folder(join(import.meta.dirname, "redis")), `${name}.json`];
if (target.exists(file)) throw new Error(`${target.path(file)} exists. A released fixture is never written again.`);

const [box, redis] = [new Sandbox(), await startRedis()];
try {
  const remote = redis.remote();
  const shop = box.machine("ana", "laptop", { CPR_REMOTE: remote.url }).project();
  const stored = new Folder(join(import.meta.dirname, "fixtures/format-1"));
  cpSync(stored.path("memory"), shop.path(".cpr"), { recursive: true });
  cpSync(stored.path("user"), shop.machine.home.path("cpr/user"), { recursive: true });
  const { code, stderr } = await runProcess(process.execPath, [command, "sync"], {
    env: shop.machine.env,
    cwd: shop.dir,
  });
  if (code !== 0) throw new Error(stderr);
  target.write({ [file]: `${JSON.stringify(await dump(remote), null, 2)}\n` });
} finally {
  await redis.stop();
  box.remove();
}
