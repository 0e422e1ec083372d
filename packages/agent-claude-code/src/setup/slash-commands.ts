/// <reference path="./markdown.d.ts" />
import { join } from "node:path";
import { readText } from "@cpr-memory/core/base/files/read";
import compress from "../../plugin/commands/compress.md" with { type: "text" };
import preserve from "../../plugin/commands/preserve.md" with { type: "text" };
import resume from "../../plugin/commands/resume.md" with { type: "text" };
import memory from "../../plugin/skills/memory/SKILL.md" with { type: "text" };
import type { Place } from "./places.ts";

const MARK = "# Written by `cpr init`. Delete this line to keep your own edits.";

export interface SlashCommand {
  name: string;
  path: string;
  text: string;
  present: string | undefined;
  /** Whether the user has a file of their own there. */
  foreign: boolean;
}

/**
 * The plugin's own files. Under `commands/cpr/` they get the names that the plugin gives them, the skill included,
 * so the client lists each once when it has both.
 */
export function slashCommands({ folder }: Place): SlashCommand[] {
  return Object.entries({ compress, preserve, resume, memory }).map(([name, source]) => {
    const path = join(folder, "commands", "cpr", `${name}.md`);
    const present = readText(path);
    const text = source.replace("---\n", `---\n${MARK}\n`);
    return { name: `/cpr:${name}`, path, text, present, foreign: present?.includes(MARK) === false };
  });
}
