// Commands, errors and paths as the words by which they are recognised. These run in a hook, so they use no
// Unicode property classes, which take milliseconds to compile.

const words = (text: string): string[] => text.toLowerCase().match(/[a-z\d\u00c0-\u1fff\u3040-\ud7ff]+/g) ?? [];

/** Words that any failure may have. An error made of these alone says nothing about its cause. */
const GENERIC_ERROR = new Set(
  words(`error errors err fatal fail failed failure failures failing exit exited code status command test tests suite
  suites file files passed total assertionerror assertion expected received actual values strictly deeply equal true
  false not the with and for was were has npm make build process traceback most recent call last found such directory
  unknown unexpected syntax near token line bin bash zsh timed out timeout killed aborted non zero`),
);

/** Programs that only look, which nobody needs a warning about. */
const LOOKS_ONLY =
  /^(?:ls|cd|cat|head|tail|grep|rg|find|echo|pwd|wc|which|sort|cpr|git (?:status|log|diff|show|branch))\b/;
const WRAPPERS = /^(?:(?:sudo|time|env|npx|bunx|exec|\w+=\S*)\s+)+/;

/** File names that most projects have several of. */
const GENERIC_FILE = /^(?:index|main|mod|lib|app|types|utils?|readme|__init__|package|tsconfig)\.\w+$/;

/** An error's line without what differs from run to run: folders, numbers and addresses. */
export function errorKey(line: string): { key: string; specific: boolean } {
  const bare = line.slice(0, 400).replace(/[^\s'"`(]*[\\/]/g, "");
  const found = words(bare).filter((word) => !/^(?:\d+[a-z]{0,2}|0x\w+|(?=.*\d)[\da-f]{7,})$/.test(word));
  const kept = found.slice(0, 16);
  const telling = kept.filter((word) => word.length > 2 && !GENERIC_ERROR.has(word));
  return { key: kept.join("_"), specific: new Set(telling).size >= 2 };
}

/** The words of each command in a command line that does more than look. */
function commandsIn(line: string): string[][] {
  const [first = ""] = line.slice(0, 2000).split("<<", 1);
  return first
    .replace(/\d?>&?\s*\S+/g, "")
    .split(/&&|\|\|?|[;\n]/)
    .map((command) => command.trim().replace(WRAPPERS, ""))
    .filter((command) => !LOOKS_ONLY.test(command))
    .map(words)
    .filter((found) => found.length > 0);
}

export function commandKey(line: string): string {
  return commandsIn(line).flat().slice(0, 40).join("_");
}

/** The keys under which an entry's words are found: the words in order, its commands in backticks, and its paths. */
export function proseKeys(whole: string): string[] {
  const text = whole.slice(0, 4000);
  const commands = [...text.matchAll(/`([^`\n]+)`/g)].map(([, code = ""]) => `run:${commandKey(code)}`);
  const paths = text.split(/[\s`'"()[\]<>,;:*]+/).map((token) => token.toLowerCase().replace(/^\.\/|[.!?]+$/g, ""));
  const files = paths.filter((token) => /^[\w@./-]+$/.test(token) && /\w\.[a-z]\w*$|\/|file$/.test(token));
  return [...words(text), ...commands, ...files.map((path) => `file:${path}`)];
}

/** What an entry has to hold to name this command: its start in backticks, or its first three words in a row. */
export function keysNamingCommand(line: string): string[] {
  return commandsIn(line)
    .slice(0, 8)
    .filter((command) => command.length > 1)
    .flatMap((command) => [
      command.slice(0, 3).join(" "),
      ...command.slice(1, 8).map((_, index) => `run:${command.slice(0, index + 2).join("_")}`),
    ]);
}

/** What an entry has to hold to name this file: its path, a telling end of it, or a folder two or more deep. */
export function keysNamingFile(path: string): string[] {
  const names = path.toLowerCase().split(/[\\/]/).filter(Boolean).slice(-12);
  const endings = names.map((_, index) => names.slice(index).join("/"));
  const folders = names.slice(2).map((_, index) => `${names.slice(0, index + 2).join("/")}/`);
  const telling = endings.filter((ending, index) => index === 0 || !GENERIC_FILE.test(ending));
  return [...telling, ...folders].map((each) => `file:${each}`);
}
