import { matchesOf } from "../secrets/finding.ts";
import { withoutPrivateText } from "../secrets/private-text.ts";
import type { Commit } from "../session-log/log.ts";
import { resolvePath } from "./paths.ts";
import type { Step } from "./steps.ts";

export interface FileEffect {
  path: string;
  how: "created" | "edited" | "deleted";
}

/** Scratch files, and names that only the shell could expand. */
const NOT_A_PROJECT_FILE = /[$*?{`\n]|^$|^\.{1,2}$|\.log$|(?:^|\/)(?:node_modules|__pycache__|\.git)(?:\/|$)/;

function effectsOf({ name, args, writes }: Step): FileEffect[] {
  const operands = args.filter((arg) => arg && !arg.startsWith("-"));
  const each = (how: FileEffect["how"], paths: string[]): FileEffect[] => paths.map((path) => ({ path, how }));
  const written = each("edited", writes);
  if (/^(?:git )?rm$/.test(name) && !args.includes("--cached")) return each("deleted", operands);
  if (/^(?:git mv|mv|cp)$/.test(name) && operands.length === 2) {
    const [from = "", to = ""] = operands;
    const target = /\/$|^\.$/.test(to) ? `${to}/${from.slice(from.lastIndexOf("/") + 1)}` : to;
    return [...each("deleted", name === "cp" ? [] : [from]), ...each("created", [target])];
  }
  if (name === "tee" || name === "touch") return each("edited", operands);
  if (!/^(?:sed|perl)$/.test(name) || !args.some((arg) => /^-[a-zE]{0,2}i|^--in-place/.test(arg))) return written;
  const files = args.filter((arg, index) => arg && !arg.startsWith("-") && !/^-[a-z]*e$/.test(args[index - 1] ?? ""));
  return each("edited", files.length < operands.length ? files : files.slice(1));
}

/** The files that a command which succeeded has changed, as far as its words show. The paths are absolute. */
export function fileEffects(steps: readonly Step[]): FileEffect[] {
  const effects: FileEffect[] = [];
  for (const step of steps) {
    for (const { path, how } of effectsOf(step))
      if (!NOT_A_PROJECT_FILE.test(path)) effects.push({ path: resolvePath(step.folder, path), how });
  }
  return effects;
}

/** The files that a command named to `git add`: something changed them, even if no edit shows it. */
export function stagedFiles(steps: readonly Step[]): string[] {
  return steps
    .filter(({ name }) => name === "git add")
    .flatMap(({ args, folder, words }) =>
      args
        .filter((arg) => /^[^-].*\.\w+$/.test(arg) && !NOT_A_PROJECT_FILE.test(arg) && !words.includes("-C"))
        .map((arg) => resolvePath(folder, arg)),
    );
}

const COMMIT_LINE = /^\[[^\]\n]{1,200} ([\da-f]{7,64})\] (.*)$/gm;
const MODE_LINE = /^ (create|delete) mode \d{6} (.+)$/gm;

function messageOf({ args }: Step, command: string): string | undefined {
  const at = args.findIndex((arg) => /^(?:-[a-z]*m|--message)$/.test(arg));
  const message = at < 0 ? undefined : args[at + 1];
  if (message !== undefined && !message.startsWith("$(")) return message.split("\n", 1)[0];
  return /git commit[^\n]{0,200}<<[^\n]{0,40}\n(.+)/.exec(command)?.[1];
}

/** The commits that a command made. One that git made quietly has no hash. The subjects are not redacted. */
export function commitsMade(steps: readonly Step[], command: string, output: string, worked: boolean): Commit[] {
  const committing = steps.filter(({ name }) => /^git (?:commit|cherry-pick|revert|merge)$/.test(name));
  if (committing.length === 0) return [];
  const printed = matchesOf(COMMIT_LINE, withoutPrivateText(output));
  if (printed.length > 0 || !worked) return printed.map(([, hash, subject = ""]) => ({ hash, subject }));
  return committing.flatMap((step) => {
    if (step.name === "git merge") {
      const merged = `Merge ${step.args.filter((arg) => !arg.startsWith("-")).join(" ")}`;
      return /^Merge made by/m.test(output) ? [{ subject: messageOf(step, command) ?? merged }] : [];
    }
    const quiet = step.args.some((arg) => /^(?:-[a-z]*q[a-z]*|--quiet)$/.test(arg)) || step.writes.length > 0;
    const subject = messageOf(step, command);
    const made = step.name === "git commit" && (quiet || /\d files? changed|^ create mode /m.test(output));
    return made && subject && !/nothing to commit/.test(output) ? [{ subject }] : [];
  });
}

/** The hash that `git log --oneline` shows for a subject. */
export function hashInLog(output: string, subject: string): string | undefined {
  const line = output.split("\n", 200).find((each) => each.trimEnd().endsWith(` ${subject}`));
  return line && /^[*|\\/_. -]*([\da-f]{7,64}) /.exec(line)?.[1];
}

/** The files that a commit or a merge says it added or removed, from the repository's root. */
export function committedFiles(output: string): FileEffect[] {
  return matchesOf(MODE_LINE, withoutPrivateText(output)).map(([, verb, path = ""]) => ({
    path,
    how: verb === "create" ? "created" : "deleted",
  }));
}
