// `npm run setup`: builds this clone and installs it globally, by way of a tarball. From a folder npm would only make a
// link to the clone, and npm 12 neither fetches nor builds a git URL unless it is told that it may.
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { npm, npmIn } from "./npm.js";

const folder = mkdtempSync(join(tmpdir(), "cpr-install-"));
try {
  // Always, since after a pull the packages that are there may be out of date.
  npmIn(".", "ci", "--include=dev", "--include=optional");
  // Packing runs `prepare`, which builds.
  npm("pack", "--ignore-scripts=false", `--pack-destination=${folder}`, "--loglevel=error");
  npm("install", "--global", "--ignore-scripts", join(folder, readdirSync(folder)[0]));
} catch (error) {
  if (!error.status) throw error;
  console.error("cpr was not installed. npm gave the reason above.");
  process.exitCode = error.status;
} finally {
  rmSync(folder, { recursive: true, force: true });
}
