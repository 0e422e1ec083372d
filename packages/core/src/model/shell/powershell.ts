import { MAX_LENGTH, type SimpleCommand } from "./shell.ts";

const STRING = String.raw`@'\r?\n.*?(?:\n'@|$)|@"\r?\n.*?(?:\n"@|$)|'(?:[^']|'')*'?|"(?:[^"\x60]|\x60.|"")*"?`;
const TOKEN = new RegExp(
  String.raw`[ \t\r]+|\x60\r?\n|<#.*?(?:#>|$)|#[^\n]*|(?<redirect>[\d*]?>(?:&\d|>)?)|(?<joint>&&|\|\|?|[;\n{}])|[()&]|(?<word>(?:${STRING}|\x60[^\r\n]|[^\s'"\x60;&|(){}>])+)`,
  "gs",
);
const QUOTED = new RegExp(String.raw`${STRING}|\x60.`, "gs");
const CMDLET = /^(?:Get|Set|New|Remove|Copy|Move|Rename|Add|Clear|Out|Select|Where|ForEach|Write|Test|Invoke)-[A-Z]/;

/** For a command that comes without the name of its shell: whether it has what only PowerShell would. */
export function looksLikePowerShell(command: string): boolean {
  const line = command.slice(0, 2000);
  if (!/-[A-Z]|& |\$env:|\\/.test(line) || /<<|\\['"]/.test(line)) return false;
  const parts = line.replace(QUOTED, "''").split(/[;|\n]|&&/);
  return parts.some((part) => CMDLET.test(part.trim()) || /^\s*(?:& |\$env:)|(?:^|\s)[\w.:-]+\\[\w.]{2}/.test(part));
}

function unquote(word: string): string {
  return word.replace(QUOTED, (part) => {
    if (part.startsWith("@")) return part.replace(/^@.\r?\n|\r?\n.@$/g, "");
    if (part.startsWith("'")) return part.replace(/^'|'$/g, "").replaceAll("''", "'");
    const inner = part.startsWith('"') ? part.replace(/^"|"$/g, "") : part;
    return inner.replace(/`(.)|"(")/gs, (_, escaped, quote) => (escaped === "n" ? "\n" : (escaped ?? quote)));
  });
}

/** Each POSIX program, with the cmdlets and aliases that do to files what it does. */
const COUNTERPARTS: [program: string, names: RegExp][] = [
  ["rm", /^(?:remove-item|ri|rm|del|erase|rd|rmdir)$/],
  ["mv", /^(?:move-item|mi|mv|move|rename-item|rni|ren)$/],
  ["cp", /^(?:copy-item|cpi|cp|copy)$/],
  ["tee", /^(?:(?:set|add|clear)-content|ac|clc|out-file|tee-object|tee|export-csv)$/],
  ["touch", /^(?:new-item|ni)$/],
  ["mkdir", /^(?:md|mkdir)$/],
  ["cd", /^(?:set-location|sl|cd|chdir|push-location|pushd)$/],
  ["grep", /^(?:select-string|sls|findstr|where-object|where|\?)$/],
  [
    "echo",
    /^(?:(?:get|test|select|sort|measure|format|write|out|resolve|split|join|compare|convertto|convertfrom|foreach|group|pop)-\w+|start-sleep|dir|gci|gc|gi|gcm|select|measure|ft|fl|%|if|elseif|else|foreach|try|catch|finally|\$.*|\[.*)$/s,
  ],
];
const SWITCH = /^-(?:r(?:ec\w*|f)?|fo?(?:rce)?|append|nonewline|noclobber|passthru|whatif|verbose|confirm|\w+:.*)$/i;

/** A cmdlet's arguments: the named ones by their lower-case names, and the others in order. */
function parameters(args: string[]): { named: (name: RegExp) => string | undefined; others: string[] } {
  const pairs: [string, string][] = [];
  const others: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] ?? "";
    if (!arg.startsWith("-")) others.push(arg);
    else if (!SWITCH.test(arg)) pairs.push([arg.slice(1).toLowerCase(), args[++at] ?? ""]);
  }
  return { named: (name) => pairs.find(([key]) => name.test(key))?.[1], others };
}

const slashed = (word: string): string =>
  /\s/.test(word) && !/^[\w.]+:?\\/.test(word) ? word : word.replaceAll("\\", "/");

/** The words of the POSIX command that does the same, as far as the rest of cpr looks. */
function translated(all: string[]): string[] {
  // What a variable is given may be a command's output.
  const words = /^\$[\w:]+$/.test(all[0] ?? "") && all[1] === "=" ? all.slice(2) : all;
  const [first = "", ...args] = words.map(slashed);
  const name = first.toLowerCase();
  const program = COUNTERPARTS.find(([, names]) => names.test(name))?.[0];
  if (!program) return [first.replace(/\.(?:exe|cmd|bat)$/i, ""), ...args];
  if (program === "echo" || program === "grep") return [program, ...args];
  if (args.some((arg) => /^-whatif$/i.test(arg))) return ["echo"];
  const { named, others } = parameters(
    args
      .join("\0")
      .replace(/\0?,\0?/g, ",")
      .split("\0"),
  );
  const path = named(/^(?:path|literalpath|filepath|lp)$/) ?? others.shift() ?? "";
  if (program === "mv" || program === "cp") {
    const to = named(/^(?:dest|new)/) ?? others[0] ?? ".";
    // A new name is within the file's own folder.
    return [program, path, /^r/.test(name) ? path.replace(/[^/]*$/, () => to) : to];
  }
  if (program !== "touch") return [program, ...path.split(",")];
  const made = [path, named(/^name$/)].filter(Boolean).join("/");
  return [/^d/i.test(named(/^(?:itemtype|type)$/) ?? "") ? "mkdir" : "touch", ...made.split(",")];
}

/** As `simpleCommands`, for PowerShell. Cmdlets come back as their POSIX counterparts, and paths with `/`. */
export function powerShellCommands(commandLine: string): SimpleCommand[] {
  const commands: SimpleCommand[] = [];
  let [words, writes]: [string[], string[]] = [[], []];
  let [redirected, isValue] = [false, false];
  const end = (joint: string): void => {
    if (words.length > 0) commands.push({ words: isValue ? ["echo"] : translated(words), writes, joint });
    [words, writes, isValue] = [[], [], false];
  };
  let previous = "";
  for (const { 0: token, groups = {} } of commandLine.slice(0, MAX_LENGTH).trim().matchAll(TOKEN)) {
    if (groups.redirect) redirected = !groups.redirect.includes("&");
    else if (groups.joint) end(groups.joint.replace(/[\n{}]/, ";"));
    else if (groups.word) {
      // A string or a number is only a value, unless `&` runs it.
      if (words.length === 0 || (words.length === 2 && previous === "="))
        isValue = /^(?:@?['"]|\d+$)/.test(token) && previous !== "&";
      if (redirected) writes.push(slashed(unquote(token)));
      else words.push(unquote(token));
      redirected = false;
    }
    if (token.trim()) previous = token;
  }
  end("");
  return commands;
}
