import type { Happening, TaskStatus } from "@cpr-memory/core";
import { type Fields, fields, list, resolvePath, text } from "@cpr-memory/core/kit";
import { patchedFiles } from "../patch.ts";
import { commandOf, commandRun, textOf } from "./outcomes.ts";

// What only the model's calls and their results tell: plans, answers, patches that did not apply, and the commands
// and edits of a client that wrote no items.

export interface Call {
  name: string;
  input: Fields;
}

const SHELLS = ["shell", "shell_command", "exec_command", "container.exec"];
/** The tools whose results can say something worth keeping. `exec` runs a script that calls the others. */
export const FOLLOWED: ReadonlySet<string> = new Set([
  ...SHELLS,
  ...["write_stdin", "apply_patch", "update_plan", "request_user_input", "spawn_agent", "exec"],
]);

export function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

export const nameOf = ({ type, name }: Fields): string => (type === "local_shell_call" ? "shell" : text(name));

export function callIn(item: Fields): Call {
  const input = typeof item.input === "string" ? { input: item.input } : (item.action ?? parsed(text(item.arguments)));
  return { name: nameOf(item), input: fields(input) };
}

interface Result {
  output: string;
  code?: number;
  /** Names a command that is still running. */
  process?: string;
}

/** Clients have written a command's result as JSON in two shapes, and as lines above `Output:`. */
export function resultOf(printed: string): Result {
  const json = fields(printed.startsWith("{") ? parsed(printed) : undefined);
  const split = /^Output:\n?/m.exec(printed);
  const header = printed.slice(0, split?.index ?? 0);
  const code =
    json.exit_code ??
    fields(json.metadata).exit_code ??
    /^(?:Exit code:|Process exited with code) (-?\d+)/m.exec(header)?.[1];
  return {
    output: typeof json.output === "string" ? json.output : printed.slice(split ? split.index + split[0].length : 0),
    code: code === undefined ? undefined : Number(code),
    process: /^Process running with session ID (\d+)/m.exec(header)?.[1],
  };
}

function taskList(steps: Fields[]): Happening[] {
  const statuses: Record<string, TaskStatus> = { completed: "closed", in_progress: "started" };
  const tasks = steps.map(({ step, status }) => ({ text: text(step), status: statuses[text(status)] ?? "open" }));
  return [{ type: "task-list", tasks }];
}

function answers({ questions }: Fields, printed: string): Happening[] {
  const given = fields(fields(parsed(printed)).answers);
  return list(questions).flatMap(({ id, question, isSecret }) => {
    const chosen = fields(given[text(id)]).answers;
    if (isSecret || !Array.isArray(chosen) || chosen.length === 0) return [];
    const words = chosen.map((each) => text(each).replace(/^user_note: /, ""));
    return { type: "answer", question: text(question), text: words.join("; ") };
  });
}

/** A patch that does not apply leaves no item. */
function failedPatch(printed: string, cwd: string, patch = ""): Happening[] {
  const error = /^(?:Script error:\n)?apply_patch verification failed: (.+)/.exec(printed)?.[1];
  const path =
    /^Failed to (?:find .* in|read(?: file to \w+)?) (.+?)(?::(?: .*)?)?$/.exec(error ?? "")?.[1] ??
    patchedFiles(patch)[0]?.path;
  if (!error || !path) return [];
  return [{ type: "edit", path: resolvePath(cwd, path), created: false, error: error.replace(/ in [/\\A-Z].*$/, "") }];
}

const STRING = String.raw`("(?:[^"\\\n]|\\.)*")`;
const STEP = new RegExp(String.raw`\bstep"?\s*:\s*${STRING}\s*,\s*"?status"?\s*:\s*"(\w+)"`, "g");
const COMMAND = new RegExp(String.raw`\bcmd"?\s*:\s*${STRING}\s*[,}]`);
const FOLDER = new RegExp(String.raw`\bworkdir"?\s*:\s*${STRING}`);

/** A script is never run, so only what it spells out is known. Its one command goes with its one result. */
function script(source: string, parts: string[], cwd: string, itemized: boolean): Happening[] {
  const plan = source.lastIndexOf("tools.update_plan(");
  const steps = plan < 0 ? [] : [...source.slice(plan).matchAll(STEP)];
  const found = [
    ...(steps.length > 0 ? taskList(steps.map(([, step = "", status]) => ({ step: parsed(step), status }))) : []),
    ...failedPatch(parts.at(-1) ?? "", cwd),
  ];
  if (itemized || source.split("tools.exec_command(").length !== 2) return found;
  const [cmd, workdir] = [COMMAND, FOLDER].map((pattern) => parsed(pattern.exec(source)?.[1] ?? ""));
  const printed = parts.find((part) => part.startsWith('{"chunk_id"')) ?? "";
  return [...found, ...shell({ cmd, workdir }, printed, cwd)];
}

function patch(source: string, printed: string, cwd: string): Happening[] {
  const { output } = resultOf(printed);
  if (!output.startsWith("Success.")) return failedPatch(output, cwd, source);
  return patchedFiles(source).map(({ path, created }) => ({ type: "edit", path: resolvePath(cwd, path), created }));
}

function shell(input: Fields, printed: string, started: string): Happening[] {
  const command = input.cmd ?? input.command;
  const cwd = resolvePath(started, text(input.workdir ?? input.working_directory));
  if (Array.isArray(command) && command[0] === "apply_patch") return patch(text(command[1]), printed, cwd);
  if (commandOf(command).startsWith("apply_patch <<")) return patch(commandOf(command), printed, cwd);
  const { output, code } = resultOf(printed);
  const status = code === undefined && /^.{0,80}rejected by user/.test(printed) ? "declined" : undefined;
  return commandRun({ command, status, exit_code: code, aggregated_output: output }, cwd);
}

/** What a call came to. If the transcript is `itemized`, its items tell of the commands and edits. */
export function outcomeOf({ name, input }: Call, output: unknown, cwd: string, itemized: boolean): Happening[] {
  if (name === "exec") {
    const parts = typeof output === "string" ? [output] : list(output).map((part) => text(part.text));
    return script(text(input.input), parts, cwd, itemized);
  }
  const printed = textOf(output);
  if (name === "update_plan") return printed.startsWith("Plan updated") ? taskList(list(input.plan)) : [];
  if (name === "request_user_input") return answers(input, printed);
  if (itemized) return failedPatch(printed, cwd, text(input.input));
  if (name === "apply_patch") return patch(text(input.input), printed, cwd);
  return SHELLS.includes(name) ? shell(input, printed, cwd) : [];
}
