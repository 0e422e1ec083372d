// npm runs this before it packs cpr, and in its temporary clone when it installs cpr from git.
import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { npmIn } from "./npm.js";

const { env } = process;

/**
 * For `npm install -g git+…`, npm starts a second install in the clone, which inherits `--global`. That one puts a
 * link to the clone in the package's place, over the dependencies that the first had unpacked there. The package would
 * be unpacked through the link into a folder that is then deleted.
 */
function replaceLinkToClone() {
  const modules = process.platform === "win32" ? "node_modules" : "lib/node_modules";
  const installed = join(env.npm_config_global_prefix, modules, env.npm_package_name);
  const isLink = lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink();
  if (!isLink || !existsSync(installed) || realpathSync(installed) !== realpathSync(".")) return;
  unlinkSync(installed);
  mkdirSync(installed);
  const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  npmIn(installed, "install", "--no-save", ...Object.entries(dependencies).map(([name, range]) => `${name}@${range}`));
}

// The same inherited flag leaves the clone without the packages that the build needs.
if (!existsSync("node_modules/esbuild")) npmIn(".", "ci", "--include=dev");
await import("./build.js");
if (env._PACOTE_NO_PREPARE_) replaceLinkToClone();
