import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, delimiter, join, sep } from "node:path";
import { readText } from "../../../base/files/read.ts";
import { error, type Launcher, type Problem, warning } from "../setup.ts";
import { quoted, wordsIn } from "./command-line.ts";

// An agent's settings name only a start file in the cpr home, and that file says where Node and cpr are. So the
// settings read the same after an upgrade and on a second machine, and an approval of their text holds.

const START = /^cpr_sh=(.*); test -r "\$cpr_sh" && /s;

/** Runs the start file, and failing that the `cpr` on PATH. The pid tells when that is a wrapper which led back here. */
export function launcherThrough(startFile: string): Launcher {
  const inHome = startFile.startsWith(homedir() + sep);
  const file = inHome ? `~/${quoted(startFile.slice(homedir().length + 1))}` : quoted(startFile);
  const onPath = 'test "$cpr_pid" != $$ && command -v cpr >/dev/null && export cpr_pid=$$ && exec cpr "$@"';
  const failure = 'echo "cpr was not found. Install cpr-memory, then run: cpr init" >&2; exit 127';
  return ["/bin/sh", "-c", `cpr_sh=${file}; test -r "$cpr_sh" && . "$cpr_sh"; ${onPath}; ${failure}`, "cpr"];
}

function startFileOf([, flag, script]: readonly string[]): string | undefined {
  const file = flag === "-c" ? START.exec(script ?? "")?.[1] : undefined;
  return file?.startsWith("~/") ? join(homedir(), ...wordsIn(file.slice(2))) : file && wordsIn(file)[0];
}

/** Whether these words start cpr: through a start file, or as Node and cpr's script. */
export function isLauncher(words: readonly string[]): boolean {
  if (words.length === 2) return words[1]?.endsWith("cpr.cjs") === true;
  return words.length === 4 && startFileOf(words) !== undefined;
}

/** The launcher in an MCP server's entry. Undefined if the server is not cpr's. */
export function launcherOfServer(command: unknown, args: unknown): string[] | undefined {
  const words = [command, ...(Array.isArray(args) ? args : [])].map(String);
  const launcher = words.slice(0, words.indexOf("mcp"));
  return words.includes("mcp") && isLauncher(launcher) ? launcher : undefined;
}

/** The text of a start file. Until it starts Node it uses only what is built into the shell. */
export function startScript(node: string, script: string): string {
  const lines = [
    "# Written by `cpr init`. Hooks read this to find cpr on this machine.",
    `node=${quoted(node)}`,
    `script=${quoted(script)}`,
    'if [ -f "$script" ]; then',
    '  [ -x "$node" ] && exec "$node" "$script" "$@"',
    '  command -v node >/dev/null && exec node "$script" "$@"',
    "fi",
  ];
  // nvm, fnm, asdf, mise and Volta keep a folder for each version, and a running agent's PATH still names the old one.
  const [, versions, version, program] = /^(.*\/)(v?\d+\.\d+\.\d+)(\/.*)$/s.exec(node) ?? [];
  if (versions && program) {
    const old = versions + version;
    const beside = script.startsWith(`${old}/`) ? `"$each"${quoted(script.slice(old.length))}` : '"$script"';
    lines.push(
      "found=",
      `for each in ${quoted(versions)}*; do`,
      `  [ -x "$each"${quoted(program)} ] && [ -f ${beside} ] || continue`,
      `  [ -z "$found" ] || [ "$each" -nt "$found" ] && found=$each script=${beside}`,
      "done",
      `[ -n "$found" ] && exec "$found"${quoted(program)} "$script" "$@"`,
    );
  }
  return `${lines.join("\n")}\n`;
}

const onPath = (name: string): boolean =>
  (process.env.PATH ?? "").split(delimiter).some((folder) => folder && existsSync(join(folder, name)));

/** The files that a launcher tries first. */
function needs(launcher: readonly string[]): readonly string[] {
  const startFile = startFileOf(launcher);
  if (!startFile) return launcher;
  const recorded = /^node=(.*)\nscript=(.*)\nif /ms.exec(readText(startFile) ?? "");
  return recorded ? recorded.slice(1).flatMap(wordsIn) : [startFile];
}

/** The cpr that a launcher starts, or its start file if that is missing. */
export function scriptOf(launcher: readonly string[]): string {
  return needs(launcher).at(-1) ?? "";
}

/** A problem if Node or cpr has moved since these launchers were written. `mend` is the command that rewrites them. */
export function gone(what: string, launchers: (string[] | undefined)[], mend: string): Problem[] {
  for (const launcher of launchers) {
    const missing = launcher && needs(launcher).findLast((path) => !existsSync(path));
    if (!launcher || !missing) continue;
    const problem = `${what} ${missing}, which no longer exists. Run \`${mend}\`.`;
    const standIn = startFileOf(launcher) && [...(basename(missing) === "node" ? ["node"] : []), "cpr"].find(onPath);
    return [standIn ? warning(`${problem} Until then the ${standIn} on PATH stands in.`) : error(problem)];
  }
  return [];
}
