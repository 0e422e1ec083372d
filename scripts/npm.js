import { execFileSync } from "node:child_process";

/** Runs the npm that started this script. It all goes to stderr, since what `npm pack` prints on stdout is its result. */
export function npm(...args) {
  const flags = ["--no-dry-run", "--no-audit", "--no-fund"];
  // biome-ignore lint/suspicious/noUndeclaredEnvVars: turbo does not run the install
  execFileSync(process.execPath, [process.env.npm_execpath, ...args, ...flags], { stdio: ["ignore", 2, 2] });
}

/** Runs npm on one folder, whatever flags this process inherited. No package that cpr uses needs its install script. */
export function npmIn(folder, ...args) {
  npm(...args, "--global=false", "--location=project", `--prefix=${folder}`, "--ignore-scripts");
}
