import { TASK_STATUSES, type TaskDetails, type TaskStatus, TODO } from "@cpr-memory/core/kit";
import { identity, isOwnedBy, newReader, type Task, tasksIn } from "@cpr-memory/core/workspace";
import { type Command, Option } from "commander";
import { memoryWorkspace, withExamples } from "../command.ts";
import { correct, record, TEXT_HELP, textOf } from "../recording.ts";
import { columns } from "../terminal/columns.ts";
import { output } from "../terminal/output.ts";

type Options = TaskDetails & { status?: TaskStatus; by?: string; json?: boolean };

const statusOption = (help: string): Option => new Option("--status <status>", help).choices(TASK_STATUSES);

function withDetails(command: Command): Command {
  return command
    .option("--owner <name>", "who has it, or none")
    .option("--blocked-by <text>", "what stands in its way")
    .option("--dependencies <text>", "what has to be done first")
    .option("--impact <text>", "what is waiting on it")
    .option("--next-action <text>", "the next step")
    .option("--notes <text>", "anything else")
    .option("--outcome <text>", "what came of it")
    .option("--learnings <text>", "what it taught")
    .option("--json", "print JSON");
}

function defineChange(todo: Command, name: string, summary: string, verb: string, status?: TaskStatus): Command {
  return withDetails(todo.command(name).description(summary))
    .argument("<task...>", "its id, its text, or a part of its text")
    .action((words: string[], { by, json, status: given, ...details }: Options) =>
      record({ json }, verb, (recorder) =>
        recorder.changeTask(words.join(" "), status ?? given, { blockedBy: by, ...details }),
      ),
    );
}

function row({ id, status, title, parent, owner, blockedBy, dependencies, outcome }: Task): string[] {
  const details =
    status === "done" ? [outcome] : [blockedBy && `blocked by: ${blockedBy}`, dependencies && `needs: ${dependencies}`];
  const detail = [owner && `owner: ${owner}`, ...details].filter(Boolean).join("; ").replaceAll("\n", " ");
  return [id, status, `${parent ? "  " : ""}${title}${detail && ` (${detail})`}`];
}

async function list(options: { all?: boolean; mine?: boolean; status?: TaskStatus; json?: boolean }): Promise<void> {
  const workspace = await memoryWorkspace();
  const me = workspace.get(identity);
  const tasks = tasksIn(await workspace.get(newReader)("fail").document(TODO))
    .filter(({ status }) => (options.status ? status === options.status : options.all || status !== "done"))
    .filter((task) => !options.mine || isOwnedBy(task, me.author));
  const none = (): string =>
    options.mine
      ? `${me.author} has no tasks. Take one with \`cpr todo start TASK\`.`
      : "No tasks. Add one with `cpr todo add TEXT`.";
  output(options, { tasks }, () => columns(tasks.map(row)) || none());
}

export default function define(todo: Command): void {
  withExamples(todo, 'cpr todo add "Rotate the signing keys"', 'cpr todo done "signing keys" --outcome "Rotated"');

  withExamples(withDetails(todo.command("add").description("Add a task")), 'cpr todo add "Rotate the signing keys"')
    .argument("<text...>", TEXT_HELP)
    .addOption(statusOption("its status (default: pending)"))
    .action(async (words: string[], { json, ...details }: Options) => {
      const text = await textOf(words);
      await record({ json }, "Added", (recorder) => recorder.addTask(text, details));
    });

  withExamples(
    defineChange(todo, "start", "Mark a task as in progress, and as yours", "Started", "in-progress"),
    "cpr todo start k3f9x2",
  );
  withExamples(
    defineChange(todo, "block", "Mark a task as blocked", "Blocked", "blocked").option(
      "--by <text>",
      "short for --blocked-by",
    ),
    'cpr todo block "signing keys" --by "No access to the vault"',
  );
  withExamples(
    defineChange(todo, "done", "Mark a task as done", "Done", "done"),
    'cpr todo done k3f9x2 --outcome "Rotated"',
  );
  withExamples(
    defineChange(todo, "edit", "Change a task's details, or reopen it", "Changed").addOption(
      statusOption("its new status"),
    ),
    "cpr todo edit k3f9x2 --status pending",
  );

  withExamples(todo.command("drop").description("Take back a task that will not be done"), "cpr todo drop k3f9x2")
    .argument("<task...>", "its id, its text, or a part of its text")
    .option("--json", "print JSON")
    .action((words: string[], options: Options) =>
      correct(options, "Dropped", (memory) => memory.dropTask(words.join(" "))),
    );

  withExamples(todo.command("list", { isDefault: true }).description("List the open tasks"), "cpr todo list --all")
    .option("--all", "completed ones too")
    .option("--mine", "only those that you started or were given")
    .addOption(statusOption("only those with this status"))
    .option("--json", "print JSON")
    .action(list);
}
