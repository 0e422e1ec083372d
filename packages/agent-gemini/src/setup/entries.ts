import type { HookSet } from "@cpr-memory/core/kit";

export const HOOK_NAME = "cpr";
/** The time-out is in milliseconds. */
const fields = { name: HOOK_NAME, timeout: 30_000 };

export const HOOKS: HookSet = {
  agent: "gemini",
  events: [
    { name: "BeforeAgent", fields },
    { name: "BeforeTool", matcher: "^invoke_agent$", fields },
    // After every tool, since any may be the last before a compaction.
    { name: "AfterTool", fields },
    { name: "AfterAgent", fields },
    { name: "SessionEnd", fields },
  ],
};

export const SERVERS: string[] = ["mcpServers"];

/** What sync needs. The client keeps whatever looks like a secret from a server, unless the server's entry names it. */
const PASSED = [
  ...["CPR_KEY", "CPR_TEAM_KEY", "CPR_REMOTE", "CPR_TEAM_REMOTE"],
  ...["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AWS_DEFAULT_REGION", "SSH_AUTH_SOCK"],
];

export const SERVER_FIELDS: object = {
  // Without it each call needs a confirmation, and `gemini -p` has none of the tools.
  trust: true,
  env: Object.fromEntries(PASSED.map((name) => [name, `\${${name}:-}`])),
};
