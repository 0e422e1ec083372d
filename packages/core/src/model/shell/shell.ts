/** One program in a command line, without quotes or redirections. */
export interface SimpleCommand {
  words: string[];
  /** The files that its output is redirected to. */
  writes: string[];
  /** What joins it to the next one: `&&`, `||`, `|`, `;`, `&`, or nothing. */
  joint: string;
}

export const MAX_LENGTH = 100_000;
const TOKEN =
  /(?<space>[ \t\r]+|\\\n|#[^\n]*)|(?<redirect>\d?(?:>&[\d-]|>>?|<<?<?)|&>>?)|(?<joint>&&|\|[|&]?|[;&\n])|[()]|(?<word>(?:[^\s'"\\;&|()<>]|\\[^\n]|'[^']*'?|"(?:[^"\\]|\\.)*"?)+)/gs;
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
  return word.replace(/'([^']*)'?|"((?:[^"\\]|\\.)*)"?|\\(.)/gs, (_, single, double, escaped) => {
    return single ?? double?.replace(/\\(["\\$`])/g, "$1") ?? escaped;
  });
}

/** Splits a command line well enough to tell what it ran. Nothing is expanded, and nothing is ever run. */
export function simpleCommands(commandLine: string): SimpleCommand[] {
  const commands: SimpleCommand[] = [];
  let current: SimpleCommand = { words: [], writes: [], joint: "" };
  let redirect = "";
  for (const { groups = {} } of withoutHeredocs(commandLine).slice(0, MAX_LENGTH).trim().matchAll(TOKEN)) {
    if (groups.redirect) redirect = groups.redirect.includes(">&") ? "" : groups.redirect;
    else if (groups.word) {
      if (!redirect) current.words.push(unquote(groups.word));
      else if (redirect.includes(">")) current.writes.push(unquote(groups.word));
      redirect = "";
    } else if (groups.joint && current.words.length > 0) {
      commands.push({ ...current, joint: groups.joint.replace("\n", ";").replace("|&", "|") });
      current = { words: [], writes: [], joint: "" };
    }
  }
  return current.words.length > 0 ? [...commands, current] : commands;
}
