import { HOOKS } from "../../packages/agent-claude-code/src/setup/entries.ts";
import { type McpOptions, mcpSession } from "./mcp.ts";
import type { TestProject } from "./sandbox.ts";

/** Fills a hook's templates as the client does: every value becomes text, and a missing one is empty. */
function filled(input: object, payload: object): object {
  const fill = (_, path: string) => String(path.split(".").reduce((above, key) => above?.[key], payload) ?? "");
  return JSON.parse(JSON.stringify(input), (_, value) =>
    typeof value === "string" ? value.replace(/\$\{(.+)\}/, fill) : value,
  );
}

/** `cpr mcp` as Claude Code starts it. Its `hook` is like the project's, but goes the way of the `mcp_tool` hooks. */
export async function servedSession(project: TestProject, options: McpOptions & { version?: string } = {}) {
  const clientInfo = { name: "claude-code", version: options.version ?? "2.1.358" };
  const env = {
    CLAUDE_PROJECT_DIR: project.dir,
    CLAUDE_CODE_SESSION_ID: "session-1",
    TMPDIR: project.machine.dir,
    ...options.env,
  };
  const session = await mcpSession(project, [], project.dir, { ...options, clientInfo, env });
  const hook = async (event: string, fields: object = {}): Promise<string> => {
    const { call } = HOOKS.events.find(({ name, call }) => name === event && call);
    const payload = { session_id: "session-1", cwd: project.dir, hook_event_name: event, ...fields };
    const { text, isError } = await session.call(call.tool, filled(call.input, payload));
    if (isError) throw new Error(text);
    return text && JSON.parse(text).hookSpecificOutput.additionalContext;
  };
  return { ...session, env, hook };
}
