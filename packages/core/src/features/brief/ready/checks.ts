import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import type { Answer, Noted, Observations } from "../../../base/files/observations.ts";
import { commandLine, quoted } from "../../../ports/agent/kit/command-line.ts";

/** GNU's and BusyBox's way to ask for a fingerprint, then BSD's. */
const FORMATS = [
  ["-c", "%i %s %y %z"],
  ["-f", "%i %z %Fm %Fc"],
];
const NEUTRAL = { LC_ALL: "C", TZ: "UTC0" };

/** Not from PATH, which may name a folder of the project. */
const systemProgram = (name: string): string | undefined => [`/usr/bin/${name}`, `/bin/${name}`].find(existsSync);

/** As a shell's `$(…)` gives it. */
const captured = (output: string): string => output.replaceAll("\0", "").replace(/\n+$/, "");

/**
 * The shell's own `-nt` would miss a file that was put back with its old time, and on macOS an edit in the same second.
 * So `stat` has to print what it prints now. Undefined if it does not give fractions of a second.
 */
function sameFiles(paths: string[]): string | undefined {
  const stat = systemProgram("stat");
  if (!stat) return undefined;
  for (const format of FORMATS) {
    const args = ["-L", ...format, ...paths];
    const { status, stdout } = spawnSync(stat, args, { env: NEUTRAL, encoding: "utf8" });
    if (status !== 0 || !/\.(?!0{9})\d{9}/.test(stdout)) continue;
    const variables = Object.entries(NEUTRAL).map((pair) => pair.join("="));
    return `[ "$(${variables.join(" ")} exec ${commandLine([stat, ...args])})" = ${quoted(captured(stdout))} ]`;
  }
  return undefined;
}

function sameVariable(name: string, noted: Noted): string {
  if (noted === null) return `[ -z "\${${name}+set}" ]`;
  return typeof noted === "number"
    ? `[ "\${#${name}}" = ${noted} ]`
    : `[ "\${${name}+=}$${name}" = ${quoted(`=${noted}`)} ]`;
}

function sameAnswer({ program, args, cwd, status, output }: Answer): string {
  const asked = `cd ${quoted(cwd)} && exec ${commandLine([program, ...args])}`;
  return `{ said=$(${asked}); [ "$? $said" = ${quoted(`${status} ${captured(output)}`)} ]; }`;
}

/** `allHold` for a POSIX shell: commands that must all succeed, in order. Undefined where that cannot be checked. */
export function checksOf({ read, exists, variables, answers, day }: Observations): string[] | undefined {
  const [files, date] = [sameFiles(Object.keys(read)), systemProgram("date")];
  if (!files || !date) return undefined;
  return [
    ...Object.entries(variables).map(([name, noted]) => sameVariable(name, noted)),
    ...Object.entries(exists).map(([path, found]) => `[ ${found ? "" : "! "}-e ${quoted(path)} ]`),
    files,
    `[ "$(exec ${date} -u +%Y-%m-%d)" = ${day} ]`,
    ...answers.map(sameAnswer),
  ];
}
