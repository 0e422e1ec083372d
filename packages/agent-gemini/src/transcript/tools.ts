import { resolve } from "node:path";
import type { Happening, TaskStatus } from "@cpr-memory/core";
import { type Fields, fields, list, parseObject, text } from "@cpr-memory/core/kit";
import { partsOf } from "./messages.ts";
import { withoutInjected } from "./prompts.ts";
import { shellResult } from "./shell.ts";

/** The call never ran, so it says nothing about the work. */
const NOT_RUN =
  /^(?:Tool execution (?:denied|blocked|for )|Tool "[^"]*" not found|params(?:\/\S+)? must |Command injection detected)/;
/** Their results are most of a transcript, and say nothing about the work. */
const ONLY_LOOKS = /^(?:read_file|read_many_files|list_directory|glob|grep_search|search_file_content|web_fetch)$/;
const MODIFIED = /\[System\] Tool input parameters (?:\([^)]*\) )?were modified by a hook before execution\./;
const STATUSES: Record<string, TaskStatus> = {
  in_progress: "started",
  completed: "closed",
  cancelled: "closed",
  closed: "closed",
};

export interface ToolPlace {
  /** The folder that the client was started in. */
  root: string;
  /** The text of a plan's file. Empty if it is gone. */
  planIn(path: string): string;
}

const statusOf = (status: unknown): TaskStatus => STATUSES[text(status)] ?? "open";

/** A call is written when it is asked for, and again when it ends. */
export function hasEnded({ status }: Fields): boolean {
  return status === "success" || status === "error" || status === "cancelled";
}

/** What the model was told of a call. */
function toldOf({ result }: Fields): string {
  const said = partsOf(result).map((part) => {
    const { output, error } = fields(fields(part.functionResponse).response);
    return text(error) || text(output) || text(part.text);
  });
  return withoutInjected(said.join("\n").replace(MODIFIED, ""));
}

function command(call: Fields, told: string, root: string): Happening[] {
  const args = fields(call.args);
  const result = shellResult(told);
  if (!result) return [];
  const cwd = resolve(root, text(args.dir_path ?? args.directory));
  const failed = result.failed || call.status === "error";
  return [{ type: "command", command: text(args.command), cwd, output: result.output, failed }];
}

function edit(call: Fields, told: string, error: string | undefined): Happening[] {
  const shown = fields(call.resultDisplay);
  const path = text(shown.filePath) || text(fields(call.args).file_path);
  // Plans and the client's own notes are kept there.
  if (!path || /[\\/]\.gemini[\\/]tmp[\\/]/.test(path) || error?.startsWith("No changes to apply")) return [];
  const created = shown.isNewFile === true || /^(?:Successfully created|Created new file)/.test(told);
  return [{ type: "edit", path, created, error }];
}

function success(name: string, args: Fields, told: string, { planIn }: ToolPlace): Happening[] {
  switch (name) {
    case "write_todos": {
      const tasks = list(args.todos).map((todo) => ({ text: text(todo.description), status: statusOf(todo.status) }));
      return [{ type: "task-list", tasks }];
    }
    case "tracker_create_task": {
      const id = /^Created task (\S+):/.exec(told)?.[1];
      return id ? [{ type: "task", id, text: text(args.title), status: "open" }] : [];
    }
    case "tracker_update_task": {
      const status = args.status === undefined ? undefined : statusOf(args.status);
      return [{ type: "task", id: text(args.id), text: text(args.title) || undefined, status }];
    }
    case "ask_user":
      return Object.entries(fields(parseObject(told)?.answers)).map(([index, answer]) => ({
        type: "answer",
        question: text(list(args.questions)[Number(index)]?.question),
        text: text(answer),
      }));
    case "exit_plan_mode": {
      const plan = /^Plan approved\.[^\n]*\n\nThe approved implementation plan is stored at: (.+)/.exec(told)?.[1];
      if (plan) return [{ type: "plan", text: planIn(plan) }];
      const feedback = /^Plan rejected\. User feedback: (.*)\n\nThe plan is stored at: /s.exec(told)?.[1];
      return feedback ? [{ type: "refusal", command: undefined, text: feedback }] : [];
    }
    default: {
      // Older clients have a tool for each sub-agent.
      const report = /^Subagent '[^']*' finished\.\nTermination Reason: [^\n]*\nResult:\n(.+)/s.exec(told)?.[1];
      return report ? [{ type: "report", text: text(parseObject(report)?.response) || report }] : [];
    }
  }
}

/** What a call that has ended came to. */
export function outcomeOf(call: Fields, place: ToolPlace): Happening[] {
  const name = text(call.name);
  if (call.status === "success" && ONLY_LOOKS.test(name)) return [];
  const [args, told] = [fields(call.args), toldOf(call)];
  if (call.status === "cancelled") {
    const refused = /User (?:denied execution|did not allow tool call)/.test(told);
    return refused ? [{ type: "refusal", command: text(args.command) || undefined, text: undefined }] : [];
  }
  const error = call.status === "error" ? (told.split("\n", 1)[0] ?? "") : undefined;
  if (error !== undefined && NOT_RUN.test(error)) return [];
  if (name === "run_shell_command") return command(call, told, place.root);
  if (name === "replace" || name === "write_file") return edit(call, told, error);
  if (name.startsWith("mcp_")) {
    return [{ type: "tool", name, error, recorded: name === "mcp_cpr_record" ? text(args.text) : undefined }];
  }
  return error === undefined ? success(name, args, told, place) : [];
}
