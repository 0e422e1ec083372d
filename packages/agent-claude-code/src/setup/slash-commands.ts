import { join } from "node:path";
import { commandTexts, MEMORY_SKILL, OWN_MARK, type OwnFile, ownFile } from "@cpr-memory/core/kit";
import { shellRules } from "./entries.ts";
import type { Place } from "./places.ts";

const RUNS: Record<string, string[]> = { resume: ["resume", "search", "show"] };

/** The commands and the skill, by name. The plugin's files are copies, which a test keeps equal to these. */
export function commandFiles(): [name: string, text: string][] {
  const file = (frontMatter: string[], body: string): string => ["---", ...frontMatter, "---", "", body].join("\n");
  const commands = commandTexts({
    arguments: "$ARGUMENTS",
    askTool: "AskUserQuestion",
    compact: "/compact",
    instructionFile: "CLAUDE.md",
    writesTo: "CLAUDE.md, or to AGENTS.md where the project has only that",
  }).map(({ name, description, hint, body }): [string, string] => {
    const about = [`description: ${description}`, `argument-hint: "${hint}"`];
    return [
      name,
      file(
        [...about, `allowed-tools: ${shellRules(RUNS[name] ?? [name]).join(", ")}`, "disable-model-invocation: true"],
        body,
      ),
    ];
  });
  const skill = file([`description: ${MEMORY_SKILL.description}`, "user-invocable: false"], MEMORY_SKILL.body);
  return [...commands, ["memory", skill]];
}

/**
 * Under `commands/cpr/` the files get the names that the plugin gives them, the skill included, so the client lists
 * each once when it has both.
 */
export function slashCommands({ folder }: Place): OwnFile[] {
  return commandFiles().map(([name, text]) =>
    ownFile(
      name === "memory" ? "the skill" : `/cpr:${name}`,
      join(folder, "commands", "cpr", `${name}.md`),
      text.replace("---\n", `---\n${OWN_MARK}\n`),
    ),
  );
}
