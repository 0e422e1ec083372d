import { existsSync } from "node:fs";
import { isAbsolute, join, posix, relative, sep } from "node:path";
import type { Checkout } from "../../base/places/checkout.ts";
import { counted } from "../../base/wording.ts";
import type { SessionLog } from "../../model/session-log/log.ts";
import { folded } from "./folders.ts";

/** In a huge repository the brief does without. */
const PATIENCE_MS = 1000;
/** A command line has a limit. */
const MOST_PATHS = 200;
const NAMED = 5;

/** Of these paths alone, so that git need not walk the tree. It takes no lock, and starts no program that the repository names. */
function status(root: string, paths: string[]): Promise<string> {
  const { execFile } = process.getBuiltinModule("node:child_process");
  const safely = ["--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=false"];
  const asked = [
    "status",
    "--porcelain=v2",
    "--branch",
    "--no-renames",
    "-uall",
    "--ignore-submodules",
    "-z",
    "--",
    ...paths,
  ];
  const options = { cwd: root, timeout: PATIENCE_MS, windowsHide: true };
  return new Promise((resolve) =>
    execFile("git", [...safely, ...asked], options, (error, output) => resolve(error ? "" : output)),
  );
}

/** What git says today about a session's files and commits. It is asked only if there are some, on this branch. */
async function inGit(log: SessionLog, root: string, checkout: Checkout): Promise<string[]> {
  const inside = log.files.map(({ path }) => path).filter((path) => !isAbsolute(path) && !/^(?:\.\.|~)\//.test(path));
  const paths = inside.slice(-MOST_PATHS);
  if (paths.length + log.commits.length === 0) return [];
  // With no path at all git would look at every file.
  const said = await status(root, paths.length > 0 ? paths : [".git"]);
  // Git names a file from the repository's top, which the project may lie below.
  const below = relative(checkout.root, root).split(sep).join("/");
  const changed = paths.filter((path) => said.includes(` ${posix.join(below, path)}\0`));
  const all = changed.length === log.files.length && changed.length > 1;
  const [, upstream, ahead] = /# branch\.upstream (\S+)\0# branch\.ab \+([1-9]\d*)/.exec(said) ?? [];
  const isLocal =
    log.commits.length > 0 &&
    said !== "" &&
    !said.includes("# branch.upstream ") &&
    existsSync(join(checkout.commonDir, "refs", "remotes"));
  return [
    changed.length > 0 && `Uncommitted: ${all ? "all the files that it changed" : folded(changed, NAMED).join(", ")}`,
    upstream && `Unpushed: ${counted(Number(ahead), "commit")} ahead of ${upstream}`,
    isLocal && "Perhaps unpushed: the branch has no upstream",
  ].filter((line) => typeof line === "string");
}

/** Where a session's work stands, apart from its failures and tasks. `live` if it is the reader's own. */
export async function workState(
  log: SessionLog,
  here: { root: string; checkout: Checkout | undefined; branch: string | undefined },
  live: boolean,
): Promise<string[]> {
  const isHere = !log.branch || !here.branch || log.branch === here.branch;
  return [
    ...(log.stopped && !live ? ["Interrupted, or still running: its last turn has no closing reply"] : []),
    ...(isHere && here.checkout ? await inGit(log, here.root, here.checkout) : []),
  ];
}
