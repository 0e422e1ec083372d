import { join } from "node:path";
import {
  commandLine,
  commandTexts,
  type Launcher,
  MEMORY_SKILL,
  OWN_MARK,
  type OwnFile,
  ownFile,
} from "@cpr-memory/core/kit";

const SKILL = "cpr-memory";

/** A TOML string that keeps its line breaks. */
const multiline = (text: string): string => `"""\n${text.replace(/\\|"(?="")/g, "\\$&")}"""`;

/** The three commands and the skill, in the client's folder `folder`. */
export function commandFiles(folder: string, launcher: Launcher): OwnFile[] {
  // A hook cannot define anything in this client's shell.
  const fallback = `\nIf the shell does not find \`cpr\`, write \`${commandLine(launcher)}\` in its place.\n`;
  const commands = commandTexts({
    arguments: "{{args}}",
    askTool: "ask_user",
    compact: "/compress",
    instructionFile: "GEMINI.md",
    writesTo: "the project's instruction file",
  }).map(({ name, description, hint, body }) => {
    const lines = [
      OWN_MARK,
      `description = ${JSON.stringify(`${description} ${hint}`)}`,
      `prompt = ${multiline(body + fallback)}`,
    ];
    return ownFile(`/cpr:${name}`, join(folder, "commands", "cpr", `${name}.toml`), `${lines.join("\n")}\n`);
  });
  const { description, body } = MEMORY_SKILL;
  const skill = ["---", OWN_MARK, `name: ${SKILL}`, `description: ${description}`, "---", "", body + fallback];
  return [...commands, ownFile("the skill", join(folder, "skills", SKILL, "SKILL.md"), skill.join("\n"))];
}
