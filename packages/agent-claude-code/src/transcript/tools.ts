import type { Happening, TaskStatus } from "@cpr-memory/core";
import { type Fields, fields, list, text } from "@cpr-memory/core/kit";
import { withoutInjected } from "./prompts.ts";
import { textOf } from "./records.ts";

/** The tools whose results can say something worth keeping. */
export const FOLLOWED_TOOLS: RegExp =
  /^(?:Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit|TodoWrite|TaskCreate|TaskUpdate|AskUserQuestion|ExitPlanMode|Agent|Task|mcp__.*)$/;

const REFUSED = /^(?:The user doesn't want to (?:proceed|take this action)|\[Request interrupted by user)/;
/** The client's own words, where the user chose to talk a question over. */
const CLARIFY = "The user wants to clarify";
/** The call never ran, so it says nothing about the work. */
const NOT_RUN =
  /^(?:<tool_use_error>(?:Sibling|Cancelled|InputValidationError|Blocked)|Permission (?:to use|for this)|Claude requested permissions|This (?:Bash |PowerShell )?command (?:requires|contains))/;

export interface ToolCall {
  name: string;
  input: Fields;
  cwd: string;
}

function statusOf(status: unknown): TaskStatus | undefined {
  if (status === "completed" || status === "deleted" || status === "cancelled") return "closed";
  if (status === "in_progress") return "started";
  return status === "pending" ? "open" : undefined;
}

function command({ name, input, cwd }: ToolCall, output: string, failed: boolean, details: Fields): Happening[] {
  if (!failed && (input.run_in_background || details.backgroundTaskId || details.interrupted)) return [];
  const sha = text(fields(fields(details.gitOperation).commit).sha);
  return [
    {
      type: "command",
      command: text(input.command),
      ...(name === "PowerShell" && { shell: "powershell" as const }),
      cwd,
      // The message has only the start of a long output.
      output: output.startsWith("<persisted-output>") ? text(details.stdout) || output : output,
      failed: failed || Boolean(details.hiddenRunFailure),
      commit: /^[\da-f]{7,64}$/.test(sha) ? sha : undefined,
    },
  ];
}

function success({ name, input }: ToolCall, output: string, details: Fields): Happening[] {
  switch (name) {
    case "TodoWrite": {
      const tasks = list(input.todos).map((todo) => ({
        text: text(todo.content),
        status: statusOf(todo.status) ?? "open",
      }));
      return [{ type: "task-list", tasks }];
    }
    case "TaskCreate": {
      const id = text(fields(details.task).id) || /#(\d+)/.exec(output)?.[1];
      return id ? [{ type: "task", id, text: text(input.subject), status: "open" }] : [];
    }
    case "TaskUpdate":
      return [
        {
          type: "task",
          id: text(input.taskId),
          text: text(input.subject) || undefined,
          status: statusOf(input.status),
        },
      ];
    case "AskUserQuestion":
      return Object.entries(fields(details.answers)).map(([question, answer]) => ({
        type: "answer",
        question,
        text: text(answer),
      }));
    case "ExitPlanMode":
      return [{ type: "plan", text: text(details.plan) || text(input.plan) }];
    case "Agent":
    case "Task":
      return details.status === "async_launched" ? [] : [{ type: "report", text: textOf(details.content) || output }];
    default:
      return [];
  }
}

/** What a tool call came to. `result` is its `tool_result` block, and `record` the record that holds the block. */
export function outcomeOf(call: ToolCall, result: Fields, record: Fields): Happening[] {
  const { name, input } = call;
  const output = withoutInjected(textOf(result.content));
  const details = fields(record.toolUseResult);
  const failed = result.is_error === true;
  if (failed && (REFUSED.test(output) || (record.toolDenialKind === "user-rejected" && !NOT_RUN.test(output)))) {
    const said = /the user (?:said|provided the following reason for the rejection):\s*(.+)/is.exec(output)?.[1];
    return [
      {
        type: "refusal",
        command: text(input.command) || undefined,
        text: said?.startsWith(CLARIFY) ? undefined : said,
      },
    ];
  }
  if (failed && (record.toolDenialKind || NOT_RUN.test(output))) return [];
  if (name === "Bash" || name === "PowerShell") return command(call, output, failed, details);

  const error = failed
    ? output
        .replace(/<\/?tool_use_error>/g, "")
        .trim()
        .split("\n", 1)[0]
    : undefined;
  if (name.startsWith("mcp__")) {
    return [{ type: "tool", name, error, recorded: /cpr__(?:record|todo)$/.test(name) ? text(input.text) : undefined }];
  }
  if (!/Edit$|^Write$/.test(name)) return failed ? [] : success(call, output, details);
  const path = text(input.file_path) || text(input.notebook_path);
  if (!path || error?.startsWith("No changes to make")) return [];
  return [{ type: "edit", path, created: details.type === "create" || output.startsWith("File created"), error }];
}
