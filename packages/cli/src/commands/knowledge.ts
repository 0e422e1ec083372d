import { failureProposals, knowledgeKeeper, type Occasion } from "@cpr-memory/core/features/knowledge";
import { counted, type Space, UsageError } from "@cpr-memory/core/kit";
import {
  agents,
  type Filed,
  files,
  inDomain,
  type Kind,
  matching,
  newReader,
  readLibrary,
  recorder,
  type Workspace,
} from "@cpr-memory/core/workspace";
import { type Command, Option } from "commander";
import { anyWorkspace, memoryWorkspace, withExamples } from "../command.ts";
import { requireYes } from "../terminal/ask.ts";
import { describeKnowledge, listProposals, viewOf, withProposals } from "../terminal/knowledge.ts";
import { output, warn } from "../terminal/output.ts";

type Flag = "init" | "success" | "failure" | "user" | "private" | "yes" | "json";
type Value = "search" | "domain" | "pattern" | "prompt" | "successRate" | "context" | "gotcha" | "note";
type FailureValue = "badPrompt" | "problem" | "solution" | "timeWasted";
type Options = Partial<Record<Flag, boolean> & Record<Value | FailureValue, string>>;

interface Call {
  workspace: Workspace;
  /** The words after the action. */
  words: string[];
  options: Options;
  space: Space | undefined;
}

const HELP = `
Actions, each of which may also be a flag, as in --success:
  success NAME     a pattern worked; a new one needs --prompt
  failure TRIED    an attempt failed; a new one needs --problem or --solution
                   with --pattern in place of TRIED, a known pattern did not work this time
  search WORDS     find patterns and failures
  init             create the folders (recording does so too)
Other actions:
  list             show everything, with rates and trends (the default)
  promote [ID...]  add failures that came up in three sessions to MEMORY.md`;

async function occasionOf({ workspace, options: { domain, note }, space }: Call): Promise<Occasion> {
  return { domain, note, space, sessionId: (await workspace.get(agents).currentSession())?.sessionId };
}

/** A name that is given either after the action or with its flag. */
function nameOf(words: string[], flagged: string | undefined, flag: string): string {
  if (words.length > 0 && flagged !== undefined) throw new UsageError(`Give the name once: with ${flag}, or without.`);
  const name = flagged ?? words.join(" ");
  if (!name.trim()) throw new UsageError(`The name is missing. Give it after the action, or with ${flag}.`);
  return name;
}

async function recorded({ workspace, options }: Call, item: Filed): Promise<void> {
  const view = viewOf(item, workspace.get(files));
  const proposals = item.kind === "failure" ? await workspace.get(failureProposals).list() : [];
  output(options, { ...view, proposals }, () => withProposals(describeKnowledge(view), proposals));
}

async function success(call: Call): Promise<void> {
  const { pattern, prompt, context, gotcha, successRate: rate } = call.options;
  const use = { name: nameOf(call.words, pattern, "--pattern"), success: true, prompt, context, gotcha, rate };
  await recorded(call, await call.workspace.get(knowledgeKeeper).usePattern(use, await occasionOf(call)));
}

async function failure(call: Call): Promise<void> {
  const { pattern, badPrompt, problem, solution, timeWasted, context, note } = call.options;
  const keeper = call.workspace.get(knowledgeKeeper);
  if (pattern !== undefined && badPrompt === undefined && call.words.length === 0) {
    const told = [note, problem, solution, context, timeWasted].filter(Boolean).join("; ");
    return recorded(
      call,
      await keeper.usePattern({ name: pattern, success: false }, { ...(await occasionOf(call)), note: told }),
    );
  }
  const tried = { name: nameOf(call.words, badPrompt, "--bad-prompt"), problem, solution, timeWasted, context };
  const told = [note, pattern && `Pattern: ${pattern}`].filter(Boolean).join("; ");
  await recorded(call, await keeper.addFailure(tried, { ...(await occasionOf(call)), note: told }));
}

async function list({ workspace, words, options, space }: Call): Promise<void> {
  const query = [options.search ?? [], words].flat().join(" ");
  const memory = workspace.get(files);
  const reader = workspace.get(newReader)();
  const read = async (kind: Kind): Promise<ReturnType<typeof viewOf>[]> =>
    matching(inDomain(await readLibrary(reader, kind, space && [space]), options.domain), query).map((item) =>
      viewOf(item, memory),
    );
  const [patterns, failures] = [await read("pattern"), await read("failure")];
  reader.problems.forEach(warn);
  const proposals = query ? [] : await workspace.get(failureProposals).list();
  const total = `${counted(patterns.length, "pattern")} and ${counted(failures.length, "failure")}.`;
  const text = [...[...patterns, ...failures].map(describeKnowledge), total].join("\n\n");
  output(options, { patterns, failures, proposals }, () => withProposals(text, proposals));
}

async function search(call: Call): Promise<void> {
  if (![call.options.search, ...call.words].join("").trim()) throw new UsageError("Give the words to search for.");
  await list(call);
}

async function init({ workspace, options, space }: Call): Promise<void> {
  const folders = workspace.get(knowledgeKeeper).init(space ?? "shared");
  output(options, { folders }, () => `Knowledge is kept in ${folders.join(" and ")}.`);
}

async function promote({ workspace, words: ids, options, space = "shared" }: Call): Promise<void> {
  const all = await workspace.get(failureProposals).list();
  const unknown = ids.find((id) => !all.some((proposal) => proposal.id === id));
  if (unknown) throw new UsageError(`No proposal has the id "${unknown}". \`cpr knowledge list\` shows them.`);
  const promoted = all.filter(({ id }) => ids.length === 0 || ids.includes(id));
  if (promoted.length === 0) return output(options, { promoted }, () => "No failure is proposed for MEMORY.md.");
  if (!options.yes) warn(`Proposed:\n${listProposals(promoted)}`);
  await requireYes(`Add ${promoted.length === 1 ? "this" : "these"} to the ${space} memory?`, options);
  let path = "";
  for (const { text } of promoted) ({ path } = await workspace.get(recorder).remember(text, { space }));
  output(options, { promoted, path }, () => `Added to ${path}:\n${listProposals(promoted)}`);
}

const ACTIONS = { success, failure, search, init, list, promote };
type Action = keyof typeof ACTIONS;

/** The flags that carry text, and the actions that have a place for it. Anywhere else it would be lost. */
const TAKEN_BY: Record<string, Action[]> = {
  pattern: ["success", "failure"],
  context: ["success", "failure"],
  note: ["success", "failure"],
  prompt: ["success"],
  gotcha: ["success"],
  successRate: ["success"],
  badPrompt: ["failure"],
  problem: ["failure"],
  solution: ["failure"],
  timeWasted: ["failure"],
};

function actionOf(typed: string[], options: Options): { action: Action; words: string[] } {
  const flagged = (["init", "success", "failure", "search"] as const).filter((name) => options[name] !== undefined);
  if (flagged.length > 1) throw new UsageError(`Choose one of ${flagged.map((name) => `--${name}`).join(" and ")}.`);
  const [name = "list", ...words] = flagged.length > 0 && typed[0] !== flagged[0] ? [...flagged, ...typed] : typed;
  if (!Object.hasOwn(ACTIONS, name)) {
    throw new UsageError(`"${name}" is not an action. Choose from ${Object.keys(ACTIONS).join(", ")}.`);
  }
  const action = name as Action;
  const [stray, homes = []] =
    Object.entries(TAKEN_BY).find(([key, own]) => key in options && !own.includes(action)) ?? [];
  if (stray) {
    const flag = stray.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    throw new UsageError(`--${flag} goes with ${homes.map((each) => `--${each}`).join(" or ")}.`);
  }
  return { action, words };
}

export default function define(command: Command): void {
  command
    .usage("[action] [words...] [options]")
    .argument("[words...]", "the action, then a name or a query")
    .option("--success", "record that a pattern worked")
    .option("--failure", "record that an attempt failed")
    .option("--search <words>", "find patterns and failures")
    .option("--init", "create the folders")
    .option("--domain <name>", "the area, such as auth (default for a new entry: general)")
    .option("--pattern <name>", "the pattern's name or id")
    .option("--prompt <text>", "the prompt or approach that works")
    .option("--success-rate <rate>", "the rate so far, such as 95% or 19/20")
    .option("--context <text>", "where it applies")
    .option("--gotcha <text>", "what to watch out for")
    .option("--bad-prompt <text>", "what was tried")
    .option("--problem <text>", "what went wrong")
    .option("--solution <text>", "what works instead")
    .option("--time-wasted <text>", "what it cost")
    .option("--note <text>", "a remark on this use")
    .option("--user", "keep it for all your projects")
    .addOption(new Option("--private", "keep it from the team").conflicts("user"))
    .option("-y, --yes", "promote without asking")
    .option("--json", "print JSON")
    .addHelpText("after", HELP);
  withExamples(
    command,
    'cpr knowledge success "Table tests" --domain api --prompt "One row for each status code"',
    'cpr knowledge --failure --bad-prompt "Speed it up" --problem "No target" --solution "Name the p99"',
    "cpr knowledge search cache",
  );
  command.action(async (typed: string[], options: Options) => {
    const { action, words } = actionOf(typed, options);
    const space = options.user ? "user" : options.private ? "private" : undefined;
    const workspace = await (space === "user" && action !== "promote" ? anyWorkspace() : memoryWorkspace());
    await ACTIONS[action]({ workspace, words, options, space });
  });
}
