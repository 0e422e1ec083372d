import { unescape as decoded } from "node:querystring";
import type { Happening } from "@cpr-memory/core";
import { commandLine, type Fields, fields, list, text } from "@cpr-memory/core/kit";

// An item and the event that older clients wrote in its place have the same fields, so one function reads both.

/** The text of a message or a result, which is a string or a list of parts. */
export function textOf(content: unknown): string {
  if (typeof content === "string") return content;
  return list(content)
    .map((part) => text(part.text))
    .filter(Boolean)
    .join("\n");
}

/** A folder, which newer clients give as a URL. `fileURLToPath` would refuse one from another platform. */
export function folderOf(value: unknown): string {
  const given = text(value);
  if (!given.startsWith("file://")) return given;
  const path = given.replace(/^file:\/\/(?:\/(?=[A-Za-z]:)|(?=\/))|^file:/, "");
  return path.includes("%") ? decoded(path) : path;
}

/** The line that the agent typed, without the shell that the client put round it. */
export function commandOf(command: unknown): string {
  if (!Array.isArray(command)) return text(command);
  const words = command.map(text);
  const wrapped =
    /(?:sh|cmd)(?:ell)?(?:\.exe)?$/i.test(words[0] ?? "") && /^(?:-l?c|-Command|\/c)$/i.test(words.at(-2) ?? "");
  return wrapped ? text(words.at(-1)) : commandLine([words[0] ?? ""], ...words.slice(1));
}

export function commandRun(run: Fields, cwd: string): Happening[] {
  const command = commandOf(run.command);
  if (run.status === "declined") return [{ type: "refusal", command, text: undefined }];
  // The client gives -1 for a process that it ended itself, such as a server left running.
  if (!command || typeof run.exit_code !== "number" || run.exit_code === -1) return [];
  const output = text(run.aggregated_output) || text(run.stdout) + text(run.stderr);
  return [{ type: "command", command, cwd: folderOf(run.cwd) || cwd, output, failed: run.exit_code !== 0 }];
}

export function fileChange({ changes, status, success, stderr }: Fields): Happening[] {
  if (status === "declined") return [{ type: "refusal", command: undefined, text: undefined }];
  const failed = status === "failed" || success === false;
  const error = failed ? text(stderr).trim().split("\n", 1)[0] || "The patch did not apply" : undefined;
  // The client writes them in no fixed order.
  return Object.keys(fields(changes))
    .sort()
    .flatMap((path): Happening[] => {
      const change = fields(fields(changes)[path]);
      const edit = { type: "edit", path, created: change.type === "add" || "add" in change, error } as const;
      const moved = text(change.move_path);
      return moved && !failed ? [edit, { type: "edit", path: moved, created: true }] : [edit];
    });
}

export function mcpCall(call: Fields): Happening[] {
  const { server, tool, arguments: input } = fields(call.invocation ?? call);
  const { Ok, Err } = fields(call.result);
  const result = fields(Ok ?? call.result);
  const failed = call.status === "failed" || result.isError === true || Err !== undefined;
  const message = text(Err) || text(fields(call.error).message) || textOf(result.content);
  if (failed && /^user (?:rejected|cancelled) MCP tool call/.test(message)) return [];
  const error = failed ? message.trim().split("\n", 1)[0] || "The call failed" : undefined;
  const recorded = server === "cpr" && (tool === "record" || tool === "todo") ? text(fields(input).text) : undefined;
  return [{ type: "tool", name: `mcp__${text(server)}__${text(tool)}`, error, recorded }];
}

/** What a code review found. */
export function review({ review_output }: Fields): Happening[] {
  const { overall_explanation, findings } = fields(review_output);
  const parts = [
    text(overall_explanation),
    ...list(findings).map(({ title, body }) => `${text(title)}: ${text(body)}`),
  ];
  return [{ type: "report", text: parts.join("\n\n") }];
}
