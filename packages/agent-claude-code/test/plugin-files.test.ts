import { expect, test } from "vitest";
import { commandFiles } from "../src/setup/slash-commands.ts";

// After a change to their text, `npx vitest run -u` with this file writes the plugin's copies.
test.each(commandFiles())("the plugin's %s says what init writes", async (name, text) => {
  const path = name === "memory" ? "skills/memory/SKILL.md" : `commands/${name}.md`;
  await expect(text).toMatchFileSnapshot(`../plugin/${path}`);
});
