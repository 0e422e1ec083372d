import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { COMMAND_HOOKS, hookSet } from "../src/setup/entries.ts";
import { PLUGIN_SERVER } from "../src/setup/plugin-server.ts";
import { commandFiles } from "../src/setup/slash-commands.ts";

// After a change to their text, `npx vitest run -u` with this file writes the plugin's copies.
test.each(commandFiles())("the plugin's %s says what init writes", async (name, text) => {
  const path = name === "memory" ? "skills/memory/SKILL.md" : `commands/${name}.md`;
  await expect(text).toMatchFileSnapshot(`../plugin/${path}`);
});

test("the plugin has the hooks that init installs, and a command that stands by for each call", async () => {
  const { events } = hookSet(PLUGIN_SERVER);
  const calls = events.filter(({ call }) => call);
  const file = (hooks, entry) => {
    const groups = hooks.map((hook) => [hook.name, [{ matcher: hook.matcher, hooks: [entry(hook)] }]]);
    return JSON.parse(JSON.stringify({ hooks: Object.fromEntries(groups) }));
  };
  const read = (name) => JSON.parse(readFileSync(join(import.meta.dirname, "../plugin/hooks", name), "utf8"));
  const command = (hook) => {
    const mode = calls.some(({ name }) => name === hook.name) ? " standby" : "";
    const line = `echo \`# <#\` >/dev/null; exec sh "\${CLAUDE_PLUGIN_ROOT}/hooks/run.sh"${mode} #> >$null; cpr.cmd hook claude-code`;
    return { type: "command", command: line, ...hook.fields, async: hook.async || undefined };
  };
  expect(read("hooks.json")).toEqual(file(COMMAND_HOOKS.events, command));
  // In a file of their own, since a client without such hooks skips the file that holds them.
  expect(read("reminders.json")).toEqual(file(calls, ({ call, fields }) => ({ type: "mcp_tool", ...call, ...fields })));
});
