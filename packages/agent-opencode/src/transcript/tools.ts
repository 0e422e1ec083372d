import { resolve } from "node:path";
import type { Happening, TaskStatus } from "@cpr-memory/core";
import { type Fields, fields, list, text } from "@cpr-memory/core/kit";

/** The client's own tools that only look, or only steer it. Any that is not named in this file is an outside one. */
const SILENT =
  /^(?:read|glob|grep|list|lsp|webfetch|websearch|codesearch|skill|todoread|batch|invalid|plan_enter|plan_exit|StructuredOutput|(?:list|read)_mcp_resource\w*)$/;
const REFUSED = /^(?:Error: )?The user (?:rejected permission|dismissed this question)/;
/** The call never ran or was cut off, so it says nothing about the work. */
const NOT_RUN =
  /^(?:Error: )?(?:Tool execution aborted|Cancelled|The user has specified a rule|The \S+ tool was called with invalid arguments|No changes to apply)/;
const PLAN_FILE = /[\\/]\.?opencode[\\/]plans[\\/]\d+-[\w-]+\.md$/;
const STATUSES: Record<string, TaskStatus> = { in_progress: "started", completed: "closed", cancelled: "closed" };

export const isPlanFile = (path: string): boolean => PLAN_FILE.test(path);

export interface Caller {
  cwd: string;
  /** Whether the user ran the command, with `!`. */
  byUser: boolean;
}

/** What a sub-agent handed back, without the client's wrapping. Nothing while it works on in the background. */
export function reportIn(output: string): Happening[] {
  if (/^<task [^>]*state="(?:running|error)"/.test(output)) return [];
  const from = output.indexOf("<task_result>");
  const to = output.lastIndexOf("</task_result>");
  const report =
    from >= 0 && to > from ? output.slice(from + "<task_result>".length, to) : output.split("<task_metadata>")[0];
  return [{ type: "report", text: report?.trim() ?? "" }];
}

function command(state: Fields, error: string | undefined, { cwd, byUser }: Caller): Happening[] {
  const input = fields(state.input);
  const { output, exit } = fields(state.metadata);
  const told = text(state.output);
  if (typeof exit !== "number" && told.includes("User aborted the command")) return [];
  // A command that ran out of time has no exit code, and only what the model was told says so.
  const timedOut = exit === null && !byUser;
  const failed = typeof exit === "number" ? exit !== 0 : timedOut || error !== undefined || undefined;
  // Plugins add to what the model is told, and cpr's reminders are among that.
  const printed = timedOut || typeof output !== "string" ? (told.split("\n\n<cpr-memory>")[0] ?? "") : output;
  const folder = input.workdir ? resolve(cwd, text(input.workdir)) : cwd;
  return [{ type: "command", command: text(input.command), cwd: folder, output: error ?? printed, failed }];
}

function edits(state: Fields, error: string | undefined, cwd: string): Happening[] {
  const { filePath, oldString, patchText } = fields(state.input);
  const named = filePath
    ? [{ path: text(filePath), created: fields(state.metadata).exists === false || oldString === "" }]
    : [...text(patchText).matchAll(/^\*\*\* (Add File|Update File|Delete File|Move to): *(.+)/gm)].map(
        ([, how, path = ""]) => ({ path: path.trim(), created: how === "Add File" || how === "Move to" }),
      );
  // A patch is applied whole or not at all, so only the file that the error names has failed.
  const blamed = error === undefined ? named : [named.find(({ path }) => error.includes(path)) ?? named[0]];
  return blamed.flatMap((file) => {
    const path = file && resolve(cwd, file.path);
    return path && !isPlanFile(path) ? { type: "edit" as const, path, created: file.created, error } : [];
  });
}

function answers(state: Fields): Happening[] {
  const given = fields(fields(state.metadata).answers);
  return list(fields(state.input).questions).flatMap(({ question }, index) => {
    const answer = [given[index]].flat().map(text).join(", ");
    return answer ? { type: "answer" as const, question: text(question), text: answer } : [];
  });
}

/** What a `tool` part that has ended came to. */
export function outcomeOf(part: Fields, caller: Caller): Happening[] {
  const [name, state] = [text(part.tool), fields(part.state)];
  const input = fields(state.input);
  const whole = state.status === "error" ? text(state.error) : undefined;
  if (whole && REFUSED.test(whole)) {
    const said = /with the following feedback: (.+)/s.exec(whole)?.[1];
    return [{ type: "refusal", command: (name === "bash" && text(input.command)) || undefined, text: said }];
  }
  if (SILENT.test(name) || (whole && NOT_RUN.test(whole))) return [];
  const error = whole?.replace(/^Error: /, "").split("\n", 1)[0];
  switch (name) {
    case "bash":
      return command(state, error, caller);
    case "edit":
    case "multiedit":
    case "write":
    case "patch":
    case "apply_patch":
      return edits(state, error, caller.cwd);
    case "todowrite": {
      const tasks = list(input.todos).map(({ content, status }) => ({
        text: text(content),
        status: STATUSES[text(status)] ?? "open",
      }));
      return error === undefined ? [{ type: "task-list", tasks }] : [];
    }
    case "question":
      return answers(state);
    case "task":
      return error === undefined ? reportIn(text(state.output)) : [];
    default:
      return [
        { type: "tool", name, error, recorded: /^cpr_(?:record|todo)$/.test(name) ? text(input.text) : undefined },
      ];
  }
}
