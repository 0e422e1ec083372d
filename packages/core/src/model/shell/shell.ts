import { matchesOf } from "../secrets/finding.ts";

/** One program in a command line, without quotes or redirections. */
export interface SimpleCommand {
  words: string[];
  /** The files that its output is redirected to. */
  writes: string[];
  /** What joins it to the next one: `&&`, `||`, `|`, `;`, `&`, or nothing. */
  joint: string;
}

export const MAX_LENGTH = 100_000;
/** Space or a comment, (a redirection), (a joint), a bracket, or (a word). Named groups are slower. */
const TOKEN =
  /[ \t\r]+|\\\n|#[^\n]*|(\d?(?:>&[\d-]|>>?|<<?<?)|&>>?)|(&&|\|[|&]?|[;&\n])|[()]|((?:[^\s'"\\;&|()<>]|\\[^\n]|'[^']*'?|"(?:[^"\\]|\\.)*"?)+)/gs;
const HEREDOC = /(?<!<)<<-?[ \t]*['"\\]?([A-Za-z_]\w*)['"]?/;

/** Without the bodies of here-documents, which are data. */
function withoutHeredocs(command: string): string {
  if (!command.includes("<<")) return command;
  let end: string | undefined;
  return command
    .split("\n")
    .filter((line) => {
      const inside = end !== undefined;
      if (!inside) end = HEREDOC.exec(line)?.[1];
      else if (line.trim() === end) end = undefined;
      return !inside;
    })
    .join("\n");
}

function unquote(word: string): string {
  if (!/['"\\]/.test(word)) return word;
  return word.replace(/'([^']*)'?|"((?:[^"\\]|\\.)*)"?|\\(.)/gs, (_, single, double, escaped) => {
    return single ?? double?.replace(/\\(["\\$`])/g, "$1") ?? escaped;
  });
}

/** Splits a command line well enough to tell what it ran. Nothing is expanded, and nothing is ever run. */
export function simpleCommands(commandLine: string): SimpleCommand[] {
  const commands: SimpleCommand[] = [];
  let current: SimpleCommand = { words: [], writes: [], joint: "" };
  let redirect = "";
  const line = withoutHeredocs(commandLine).slice(0, MAX_LENGTH).trim();
  for (const { 1: arrow, 2: joint, 3: word } of matchesOf(TOKEN, line)) {
    if (arrow) redirect = arrow.includes(">&") ? "" : arrow;
    else if (word) {
      if (!redirect) current.words.push(unquote(word));
      else if (redirect.includes(">")) current.writes.push(unquote(word));
      redirect = "";
    } else if (joint && current.words.length > 0) {
      current.joint = joint.replace("\n", ";").replace("|&", "|");
      commands.push(current);
      current = { words: [], writes: [], joint: "" };
    }
  }
  return current.words.length > 0 ? [...commands, current] : commands;
}
