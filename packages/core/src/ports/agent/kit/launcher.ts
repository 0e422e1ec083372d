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

/**
 * Gives a hook's payload to the script that the worker left in `readyFolder` for this agent and folder, if there is one.
 * The script runs in a subshell, so that Node still answers whatever is wrong with it.
 */
function readyLines(readyFolder: string): string[] {
  return [
    `  [ "$1" = hook ] && [ -x "$node" ] && [ -x /bin/cat ] && for ready in ${quoted(readyFolder)}/"$2".*.sh; do`,
    // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the shell's.
    '    [ -f "$ready" ] && [ -O "$ready" ] && IFS= read -r folder <"$ready" && [ "${folder#?}" -ef . ] || continue',
    "    payload=$(exec /bin/cat)",
    '    { reply=$(. "$ready"); } </dev/null 2>/dev/null && [ -n "$reply" ] && { printf %s "$reply"; exit 0; }',
    '    printf %s "$payload" | "$node" "$script" "$@"',
    "    exit",
    "  done",
  ];
}

/** The text of a start file. It runs nothing from PATH but Node. */
export function startScript(node: string, script: string, readyFolder: string): string {
  const lines = [
    "# Written by `cpr init`. Hooks read this to find cpr on this machine.",
    `node=${quoted(node)}`,
    `script=${quoted(script)}`,
    'if [ -f "$script" ]; then',
    ...readyLines(readyFolder),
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
  return startFile ? (recordedIn(readText(startFile) ?? "") ?? [startFile]) : launcher;
}

/** The Node and the script that a start file's text names. */
export function recordedIn(text: string): string[] | undefined {
  return /^node=(.*)\nscript=(.*)\nif /ms.exec(text)?.slice(1).flatMap(wordsIn);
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
