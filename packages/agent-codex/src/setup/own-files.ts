import { join } from "node:path";
import type { Launcher } from "@cpr-memory/core";
import { commandLine, commandTexts, MEMORY_SKILL, OWN_MARK, type OwnFile, ownFile } from "@cpr-memory/core/kit";

const COMMANDS = commandTexts({
  arguments: "what follows this skill's name in the user's message",
  askTool: "request_user_input",
  compact: "/compact",
  instructionFile: "AGENTS.md",
  writesTo: "AGENTS.md",
});

/** The client has no commands of the user's own, so each is a skill that only the user can call, as `$cpr-resume`. */
function skills(folder: string, launcher: Launcher): OwnFile[] {
  // No hook can change the agent's shell, and cpr may be installed in the project alone.
  const fallback = `If the shell has no \`cpr\`, run \`${commandLine(launcher)}\` in its place.`;
  return [...COMMANDS, { name: "memory", ...MEMORY_SKILL }].flatMap(({ name, description, body }) => {
    const path = join(folder, "skills", `cpr-${name}`);
    const text = `---\n${OWN_MARK}\nname: cpr-${name}\ndescription: ${JSON.stringify(description)}\n---\n\n${body}\n${fallback}\n`;
    if (name === "memory") return ownFile("the skill", join(path, "SKILL.md"), text);
    const policy = `${OWN_MARK}\npolicy:\n  allow_implicit_invocation: false\n`;
    return [
      ownFile(`$cpr-${name}`, join(path, "SKILL.md"), text),
      // It belongs to the skill, and is not worth a line of its own.
      ownFile("", join(path, "agents", "openai.yaml"), policy),
    ];
  });
}

/** In the client's sandbox these could not reach the cpr home, a remote or, from a subfolder, the memory itself. */
export function rules(folder: string, allowed: readonly string[]): OwnFile {
  const patterns = allowed.map((command) => JSON.stringify(["cpr", ...command.split(" ")]).replaceAll(",", ", "));
  const text = [OWN_MARK, ...patterns.map((pattern) => `prefix_rule(pattern = ${pattern}, decision = "allow")`), ""];
  return ownFile(
    "permission to read and record memory, outside the sandbox",
    join(folder, "rules", "cpr.rules"),
    text.join("\n"),
  );
}

/** The files that cpr writes whole. */
export function ownFiles(folder: string, launcher: Launcher, allowed: readonly string[]): OwnFile[] {
  return [rules(folder, allowed), ...skills(folder, launcher)];
}
