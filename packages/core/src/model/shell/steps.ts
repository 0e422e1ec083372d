import { isWithin, resolvePath } from "./paths.ts";
import { looksLikePowerShell, powerShellCommands } from "./powershell.ts";
import { type SimpleCommand, simpleCommands } from "./shell.ts";

/** A program that a command line ran, without the wrappers that only say how to start it. */
export interface Step extends SimpleCommand {
  /** The program, with its subcommand if it has them: `pytest`, `npm test`, `git commit`. */
  name: string;
  args: string[];
  folder: string;
  /** A probe only looks, so its failure is an answer. A check is a test, a build or a linter. */
  role: "probe" | "chore" | "check" | "other";
}

const words = (list: string): Set<string> => new Set(list.split(" "));

const PREFIX =
  /^(?:\w+=.*|sudo|time|env|nice|nohup|exec|timeout|npx|bunx|uvx|do|then|else|if|while|until|[!{]|-.*|\d+[smh]?)$/s;
const RUNNER =
  /^(?:(?:uv|poetry|pipenv|pdm|hatch|rye) run|(?:bundle|npm|pnpm|yarn) (?:exec|dlx)|(?:.*\/)?py(?:thon[\d.]*)? -m)$/;
const WITH_SUBCOMMANDS = words(
  "git gh npm pnpm yarn bun deno cargo go mix dotnet docker kubectl uv pip poetry ruff biome swift flutter dart terraform cpr",
);
const OPTIONS_WITH_VALUE = words("-C -c --prefix --filter --cwd -w --workspace");
const PROBES = words(
  "grep egrep fgrep rg ag find fd ls tree cat bat head tail less wc stat file which whereis type command test [ [[ diff cmp " +
    "echo printf pwd cd pushd popd source . export set unset true false sleep sort uniq cut tr awk sed jq xargs du df ps " +
    "pgrep pkill kill lsof printenv date basename dirname readlink realpath nl od xxd column tee for done fi } wait exit",
);
const PROBING =
  /^(?:git (?:status|diff|log|show|grep|blame|branch|rev-parse|ls-files|check-ignore|remote|config|describe)|cpr .*)$/;
const CHORES = /^(?:mkdir|touch|cp|mv|rm|rmdir|ln|chmod|git (?:add|rm|mv|fetch))$/;
const CHECK =
  /\b(?:tests?|spec|check|lint|build|compile|typecheck|verify|vet|clippy|credo|dialyzer|pytest|unittest|tox|nox|jest|vitest|mocha|playwright|cypress|rspec|phpunit|ctest|tsc|eslint|biome|mypy|pyright|ty|flake8|pylint|rubocop|make|mvnw?|gradlew?|xcodebuild)\b/;

function unwrapped(all: string[]): string[] {
  let start = 0;
  for (;;) {
    if (RUNNER.test(`${all[start]} ${all[start + 1]}`)) start += 2;
    else if (PREFIX.test(all[start] ?? "")) start++;
    else return all.slice(start);
  }
}

function named([path = "", ...args]: string[]): Pick<Step, "name" | "args"> {
  const program = path.slice(path.lastIndexOf("/") + 1).replace(/^(python|pip)[\d.]+$/, "$1");
  if (!WITH_SUBCOMMANDS.has(program)) return { name: program, args };
  const script = /^(?:npm|pnpm|yarn|bun)$/.test(program);
  const at = args.findIndex(
    (arg, index) =>
      !arg.startsWith("-") && !OPTIONS_WITH_VALUE.has(args[index - 1] ?? "") && !(script && arg === "run"),
  );
  if (at < 0) return { name: program, args };
  return {
    name: `${program} ${args[at]}`,
    args: program === "git" ? args.slice(at + 1) : args.filter((arg, index) => index !== at && arg !== "run"),
  };
}

function roleOf(name: string, args: string[]): Step["role"] {
  if (!name || PROBES.has(name) || PROBING.test(name) || args.some((arg) => /^--(?:version|help)$/.test(arg)))
    return "probe";
  if (CHORES.test(name)) return "chore";
  return CHECK.test(name) || args.includes("--test") ? "check" : "other";
}

export function stepsOf(command: string, cwd: string, shell?: "posix" | "powershell"): Step[] {
  const isPowerShell = shell ? shell === "powershell" : looksLikePowerShell(command);
  let folder = resolvePath("", cwd);
  return (isPowerShell ? powerShellCommands : simpleCommands)(command).map(({ words, writes, joint }) => {
    const { name, args } = named(unwrapped(words));
    if (name === "cd" && args[0]) folder = resolvePath(folder, args[0]);
    return { words, writes, joint, name, args, folder, role: roleOf(name, args) };
  });
}

/** What a step set out to do, in a form that a later step can be compared with. */
export interface Goal {
  name: string;
  targets: string[];
  folder: string;
  check: boolean;
}

export function goalOf({ name, args, folder, role }: Step): Goal {
  // Options, numbers, messages and inline scripts change from one try to the next.
  const targets = name === "git commit" ? [] : args.filter((arg) => !/^-|^\d*$|\s/.test(arg) && arg.length <= 200);
  return { name, targets: targets.slice(0, 20), folder, check: role === "check" };
}

/** The steps that a failure of the whole command line is put down to. None if it only looked around. */
export function mainSteps(steps: readonly Step[]): Step[] {
  const checks = steps.filter(({ role, name }) => role === "check" || name === "git commit");
  const others = steps.filter(({ role }) => role === "other");
  return [checks, others].find((some) => some.length > 0) ?? steps.filter(({ role }) => role === "chore");
}

/** Whether the success of `done` shows that `wanted` works now. One test passing says nothing of the whole suite. */
export function achieves(done: Goal, wanted: Goal): boolean {
  if (done.name !== wanted.name) return false;
  if (!wanted.check) return wanted.targets.every((target) => done.targets.includes(target));
  const covers = (target: string): boolean =>
    target === "." || wanted.targets.some((each) => isWithin(target, each.split("::")[0] ?? "") || each === target);
  const whole =
    done.targets.length === 0 ||
    (done.targets.every(covers) && done.targets.length >= Math.min(2, wanted.targets.length));
  return whole && isWithin(done.folder, wanted.folder);
}

/** Whether a command does what a failed one set out to do by other means, as `uv pip install x` after `pip install x`. */
export function isAnotherWay(command: string, done: readonly Goal[], { name, targets, check }: Goal): boolean {
  if (check || name.startsWith("git ") || done.every((goal) => goal.check || CHORES.test(goal.name))) return false;
  const used = new Set(command.split(/[^\w./@:-]+/));
  return (targets.length > 0 ? targets : name.split(" ")).every((word) => used.has(word));
}
