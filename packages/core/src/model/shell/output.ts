import { printable } from "../../base/wording.ts";
import { withoutPrivateText } from "../secrets/private-text.ts";
import { mainSteps, type Step } from "./steps.ts";

/** A runner's closing count. */
const TALLY =
  /(?<![\w.])[1-9]\d* (?:failed|failing|failures?|errors?)\b|^[#ℹ] fail [1-9]|\b(?:failures|errors|failed)[:=] ?[1-9]|\bfound [1-9]\d* [\w ]{0,30}(?:error|issue|diagnostic|problem)|\bexit(?:ed with)? (?:status|code):? [1-9]/im;
/** A line that no run prints when all is well. */
const CRASH =
  /^(?:Traceback \(most recent call last\)|\*\* \([\w.]+\)|npm (?:ERR!|error) |fatal: |panic: |make(?:\[\d+\])?: \*\*\* )|: command not found$|is not recognized as (?:a|the) name of a cmdlet|^ +\+ CategoryInfo +: (?!NotSpecified)|^(?:ParserError|(?:Remove|Move|Copy|Rename|New|Set|Add|Out|Invoke|Import)-[A-Z]\w+): /m;
const FAILED_CHECK =
  /^ {0,8}(?:not ok \d|FAIL(?:ED)?\b|--- FAIL|BUILD FAIL|error(?:\[[\w-]+\])?: )|: error\b| - error TS\d/m;
const ALL_WELL = /\b0 (?:failed|failures)\b|^[#ℹ] fail 0|\bpassed\b|\bno issues\b|^ok\b/im;

/** Whether a command worked, or undefined if that cannot be told. A pipe or a `;` hides a failure's exit status. */
export function succeeded(steps: readonly Step[], output: string, failed: boolean | undefined): boolean | undefined {
  if (failed) return false;
  const main = mainSteps(steps);
  const first = steps.findIndex((step) => main.includes(step));
  if (first < 0) return true;
  const hidden = failed === undefined || steps.slice(first).some(({ joint }) => joint !== "" && joint !== "&&");
  if (!hidden) return true;
  const text = output.includes("\u001b") ? printable(output) : output;
  const checking = main.some(({ role }) => role === "check");
  if (CRASH.test(text) || (checking && (TALLY.test(text) || FAILED_CHECK.test(text)))) return false;
  const filtered = steps.slice(first).some(({ name, joint }) => /grep$|^rg$/.test(name) || joint === "&");
  return checking && filtered && !ALL_WELL.test(text) ? undefined : true;
}

/** The most telling kind of line first. */
const ERROR_LINES: readonly RegExp[] = [
  /^(?:not ok \d|FAILED |--- FAIL|\*\* \([\w.]+\) |\d+\) (?:doc)?test |panic: |[✖✗×●] (?!failing tests|\d+ problem))/,
  /^(?:E +)?(?:Uncaught )?[\w.]*(?:Error|Exception)(?: \[\w+\])?: \S/,
  /^(?:error|fatal)(?:\[[\w-]+\])?: \S|[:-] (?:fatal )?error\b.{4}|^(?:ERROR|FAIL)\b.{4}/,
  /^[A-Z]{1,4}\d{3,4} \S|^\[[A-Z]\] \S|^[\w./-]+\.\w+:\d+:(?:\d+:)? ?\S|^\d+:\d+ +error /,
  /not found|not recognized|no such file|denied|cannot |can't |could not|unable to|refused|timed out|rejected|^CONFLICT /i,
  /\b(?:err|error|failed|fatal|invalid|unknown|missing|unexpected)\b/i,
];
/** A test that passed may well have "error" in its name. */
const BESIDE_THE_POINT =
  /^(?:Exit code \d+$|warn|-----|ok \d|[✓✔√]|(?:--- )?PASS\b|# Subtest|At line:\d|\+ (?:CategoryInfo|FullyQualifiedErrorId) )|::\S{1,200} PASSED| \.\.\. ok$/i;
const MAX_LINES = 400;

export interface ErrorLine {
  /** Whole, so that it can be redacted before it is cut. */
  text: string;
  /** False for a mere count of failures, or for output in which nothing looks like an error. */
  telling: boolean;
}

/** The line of a failed command's output that best says what went wrong. */
export function errorLine(output: string): ErrorLine {
  const all = withoutPrivateText(output).split(/\r?\n|\\n(?=\\n|\[)/);
  const isPlain = !/[^\t\n -~]/.test(output);
  const lines = (all.length > MAX_LINES ? [...all.slice(0, MAX_LINES / 2), ...all.slice(-MAX_LINES / 2)] : all)
    .map((line) => (isPlain ? line : printable(line)).replace(/^(?:[\s┃│|]|\\n)+/, "").trim())
    // A line of one word may be part of a key that spans several.
    .filter((line) => / |:\d/.test(line) && !BESIDE_THE_POINT.test(line));
  for (const pattern of ERROR_LINES) {
    const text = lines.find((line) => pattern.test(line.slice(0, 300)) && (line.length > 300 || !TALLY.test(line)));
    if (text) return { text, telling: true };
  }
  const text = lines.findLast((line) => TALLY.test(line)) ?? lines.at(-1) ?? /^Exit code \d+/.exec(output)?.[0] ?? "";
  return { text, telling: false };
}
