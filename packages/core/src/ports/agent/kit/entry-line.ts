import type { Launcher } from "../setup.ts";
import { commandLine, quoted, wordsIn } from "./command-line.ts";
import { isLauncher } from "./launcher.ts";

export const NOT_FOUND = "cpr did not start, so memory is off. Install cpr-memory, then run: cpr init";

/** PowerShell also ends a string at a typographic quote. */
const literal = (text: string): string => `'${text.replace(/['\u2018-\u201b]/g, "$&$&")}'`;

/**
 * On Windows a client's shell is Git's if that is installed, or else PowerShell, so the line is for both. PowerShell
 * takes `<# … #>` for a comment, and a POSIX shell what follows ` #`.
 */
function forBothShells(launcher: Launcher, args: string[], otherwise: string): string {
  const rest = args.join(" ");
  const posix = [
    `${launcher.map((path) => `test -f ${quoted(path)}`).join(" && ")} && exec ${commandLine(launcher, ...args)}`,
    `command -v cpr >/dev/null && exec cpr ${rest}`,
    ...(otherwise ? [`echo ${quoted(otherwise)}`] : []),
  ];
  const present = launcher.map((path) => `(Test-Path -LiteralPath ${literal(path)})`).join(" -and ");
  const powerShell = [
    `if (${present}) { & ${launcher.map(literal).join(" ")} ${rest} }`,
    // npm's cpr.ps1 is refused under the default execution policy.
    `elseif (Get-Command cpr.cmd -ErrorAction Ignore) { cpr.cmd ${rest} }`,
    ...(otherwise ? [`else { ${literal(otherwise)} }`] : []),
  ];
  return `echo \`# <#\` >/dev/null; ${posix.join("; ")}; exit 0 #> >$null; ${powerShell.join(" ")}; exit 0`;
}

/** The command of a hook or a status line. Where cpr does not start, it prints `otherwise` and still succeeds. */
export function entryLine(launcher: Launcher, args: string[], otherwise = ""): string {
  if (process.platform === "win32") return forBothShells(launcher, args, otherwise);
  return `${commandLine(launcher, ...args)} || ${otherwise ? `echo ${quoted(otherwise)}` : "true"}`;
}

/** The launcher in a line that `entryLine` or `commandLine` made for these arguments. Undefined for anyone else's command. */
export function launcherIn(line: unknown, ...args: string[]): string[] | undefined {
  if (typeof line !== "string") return undefined;
  const command =
    /^echo `# <#` .*? && exec (.*?); command -v cpr /s.exec(line)?.[1] ??
    line.replace(/ \|\| (?:true|echo '[^']*')$/, "");
  const ending = ` ${args.join(" ")}`;
  const words = command.endsWith(ending) ? wordsIn(command.slice(0, -ending.length)) : [];
  return isLauncher(words) ? words : undefined;
}
