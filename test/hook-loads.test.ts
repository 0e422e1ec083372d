import { join } from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { hookLoads } from "../scripts/hook-loads.js";
import { sandbox } from "./support/setup.ts";

async function faultsOf(hook, kilobytes = 5) {
  const box = sandbox().write({
    "packages/main.js": 'import("./hook.js"); import("./command.js");',
    "packages/command.js": 'import "zod";',
    "packages/hook.js": hook,
    "packages/between.js": 'import "zod";',
    "node_modules/zod/index.js": 'console.log("zod");',
  });
  const { metafile } = await build({
    absWorkingDir: box.dir,
    entryPoints: [join(box.dir, "packages/main.js")],
    ...{ outdir: "dist", bundle: true, splitting: true, format: "esm", write: false, metafile: true },
    external: ["libsql"],
  });
  const sizes = Object.fromEntries(Object.entries(metafile.outputs).map(([name, { bytes }]) => [name, bytes]));
  return hookLoads(metafile.outputs, sizes, { hook: { late: ["hook.js"], kilobytes } }, ["main.js"])[0].faults;
}

test("the build refuses a hook that reaches a heavy library, however indirectly", async () => {
  expect(await faultsOf('import "./between.js";')).toEqual(["reaches zod"]);
  expect(await faultsOf('import "libsql";')).toEqual(["reaches libsql"]);
  expect(await faultsOf('export const rarely = () => import("./between.js");')).toEqual([]);
});

test("the build refuses a hook that passes its size", async () => {
  const large = `console.log("${"a".repeat(6000)}");`;
  expect(await faultsOf(large)).toEqual(["loads 7 KB, and may load 5"]);
  expect(await faultsOf(large, 7)).toEqual([]);
});
